#pragma once

#include "callsim/cosim/rtl_module.hpp"
#include "callsim/regstack/unit.hpp"

#include <array>
#include <optional>

namespace callsim::cosim {

/// The RTL in a processor. The processor's thread makes the clock and evaluates the module, so the
/// kernel sees no event and the processor still runs ahead.
///
/// A cycle that was seen to change no flip-flop would change none again, so while its inputs
/// repeat, the module is not evaluated. That needs RTL whose whole state is known.
class RtlUnit final : public regstack::Unit {
public:
    /// Throws SettingError for a policy that the RTL lacks, and InputError if it cannot be built.
    RtlUnit(const sc_core::sc_module_name& name, const regstack::Config& config,
            const RtlChoice& choice = {});

    [[nodiscard]] regstack::Status status() const override { return rtl_.wires.status(); }

    regstack::Answer answer(const regstack::Inputs& inputs, Cycles now) override;

    void clock(const regstack::Inputs& inputs, Cycles now) override {
        answer(inputs, now);
        edge(now);
    }

    void restart() override;

    /// Ends the cycle with the inputs of the last answer.
    void edge(Cycles now);

private:
    struct Cycle {
        regstack::Inputs inputs;
        regstack::Answer answer;
    };

    void start_of_simulation() override { restart(); }

    void set_clock(bool level) {
        rtl_.wires.clk_i.write(level);
        rtl_.evaluate();
    }
    void forget_rests() {
        for (std::optional<Cycle>& rest : rests_) {
            rest.reset();
        }
    }

    RtlModule rtl_;
    Cycle driven_;
    bool is_driven_ = false;                    ///< the clock is low, with those inputs
    bool is_resting_ = false;                   ///< this cycle is one of the rests
    std::array<std::optional<Cycle>, 2> rests_; ///< with the bus busy, and with it idle
};

} // namespace callsim::cosim
