#include "callsim/cosim/lockstep.hpp"

#include "callsim/cosim/comparison.hpp"

namespace callsim::cosim {

Lockstep::Lockstep(const sc_core::sc_module_name& name, const regstack::Config& for_model,
                   const regstack::Config& for_rtl, const RtlChoice& choice)
    : Unit{name}, model_{"model", for_model}, rtl_{"rtl", for_rtl, choice} {}

regstack::Answer Lockstep::answer(const regstack::Inputs& inputs, Cycles now) {
    const regstack::Answer answer = model_.answer(inputs, now);
    // A refused command is withdrawn, and so never meets the comparison at the edge.
    if (answer.refusal != regstack::Refusal::none) {
        Comparison{*get_parent_object(), now}.check(inputs, answer, rtl_.answer(inputs, now));
    }
    return answer;
}

void Lockstep::clock(const regstack::Inputs& inputs, Cycles now) {
    const regstack::Answer rtl_answer = rtl_.answer(inputs, now);
    const Outputs rtl{rtl_.status(), rtl_answer};
    const Outputs model{model_.status(), model_.answer(inputs, now)};

    // The edge comes first, so that a waveform holds the cycle in which they differ.
    model_.clock(inputs, now);
    rtl_.edge(now);
    Comparison{*get_parent_object(), now}.check(inputs, model, rtl);
}

} // namespace callsim::cosim
