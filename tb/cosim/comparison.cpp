#include "callsim/cosim/comparison.hpp"

#include "callsim/regstack/errors.hpp"

#include <fmt/format.h>

namespace callsim::cosim {

void Comparison::check(const regstack::Inputs& inputs, const Outputs& model,
                       const Outputs& rtl) const {
    check("ready_o", model.status.ready, rtl.status.ready);
    check("moving_o", model.status.moving, rtl.status.moving);
    check("live_o", model.status.live, rtl.status.live);
    check("resident_o", model.status.resident, rtl.status.resident);
    check("stored_o", model.status.stored, rtl.status.stored);
    check("mem_valid_o", model.status.mem_valid, rtl.status.mem_valid);
    if (model.status.mem_valid) {
        check("mem_write_o", model.status.mem_write, rtl.status.mem_write);
        check("mem_index_o", model.status.mem_index, rtl.status.mem_index);
    }
    if (model.status.mem_valid && model.status.mem_write) {
        check("mem_wdata_o", model.status.mem_wdata, rtl.status.mem_wdata);
    }
    if (model.status.ready) {
        check(inputs, model.answer, rtl.answer);
    } else {
        check("refusal_o", model.answer.refusal, rtl.answer.refusal);
    }
}

void Comparison::check(const regstack::Inputs& inputs, const regstack::Answer& model,
                       const regstack::Answer& rtl) const {
    check("refusal_o", model.refusal, rtl.refusal);
    if (model.refusal == regstack::Refusal::none && inputs.a.enabled) {
        check("data_a_o", model.a, rtl.a);
    }
    if (model.refusal == regstack::Refusal::none && inputs.b.enabled) {
        check("data_b_o", model.b, rtl.b);
    }
}

void Comparison::fail(const char* signal, std::uint64_t model, std::uint64_t rtl) const {
    throw regstack::Mismatch{cycle, fmt::format("{}.{}", unit.basename(), signal), model, rtl};
}

} // namespace callsim::cosim
