#pragma once

#include "callsim/cosim/rtl_module.hpp"
#include "callsim/regstack/unit.hpp"

namespace callsim::cosim {

/// The RTL in a processor. The processor's thread makes the clock and evaluates the module, so the
/// kernel sees no event and the processor still runs ahead.
class RtlUnit final : public regstack::Unit {
public:
    /// Throws SettingError for a policy that the RTL lacks, and InputError if it cannot be built.
    RtlUnit(const sc_core::sc_module_name& name, const regstack::Config& config,
            const RtlChoice& choice = {});

    [[nodiscard]] regstack::Status status() const override { return rtl_.wires.status(); }

    regstack::Answer answer(const regstack::Inputs& inputs, Cycles now) override {
        rtl_.wires.drive(inputs);
        set_clock(false);
        rtl_.check_assertions(now);
        return rtl_.wires.answer();
    }

    void clock(const regstack::Inputs& inputs, Cycles now) override {
        answer(inputs, now);
        edge(now);
    }

    void restart() override;

    /// Ends the cycle with the inputs of the last answer.
    void edge(Cycles now) {
        rtl_.show(now);
        set_clock(true);
        rtl_.check_assertions(now);
    }

private:
    void start_of_simulation() override { restart(); }

    void set_clock(bool level) {
        rtl_.wires.clk_i.write(level);
        rtl_.evaluate();
    }

    RtlModule rtl_;
};

} // namespace callsim::cosim
