#include "callsim/cosim/rtl_unit.hpp"

#include "callsim/sim/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace callsim::cosim {

RtlUnit::RtlUnit(const sc_core::sc_module_name& name, const regstack::Config& config,
                 const RtlChoice& choice)
    : Unit{name}, rtl_{"regstack", variant_for(config, choice)} {
    if (std::ranges::count(regstack::pin_policies, config.policy) == 0) {
        throw SettingError{fmt::format("only the model has the policy \"{}\"; the RTL has {}",
                                       config.policy, fmt::join(regstack::pin_policies, ", "))};
    }
    if (config.policy == "block" &&
        (config.tuning.block == 0 || config.tuning.block > regstack::max_port_count)) {
        throw SettingError{fmt::format("a block has 1 to {} words", regstack::max_port_count)};
    }
    rtl_.wires.for_each([](auto& wire) { wire.bypass_kernel(); });
    rtl_.wires.configure(config);
}

regstack::Answer RtlUnit::answer(const regstack::Inputs& inputs, Cycles now) {
    const std::optional<Cycle>& rest = rests_[inputs.bus_idle ? 1 : 0];
    is_resting_ = rest && rest->inputs == inputs && !rtl_.is_watched();
    if (is_resting_) {
        return rest->answer;
    }
    if (!is_driven_ || driven_.inputs != inputs) {
        rtl_.wires.drive(inputs);
        set_clock(false);
        driven_ = {inputs, rtl_.wires.answer()};
        is_driven_ = true;
    }
    rtl_.check_assertions(now);
    return driven_.answer;
}

void RtlUnit::edge(Cycles now) {
    if (is_resting_) {
        return;
    }
    rtl_.show(now);
    rtl_.wires.clk_i.write(true);
    rtl_.evaluate_edge();
    is_driven_ = false;
    rtl_.check_assertions(now);
    if (rtl_.has_kept_state()) {
        rests_[driven_.inputs.bus_idle ? 1 : 0] = driven_;
    } else {
        forget_rests();
    }
}

void RtlUnit::restart() {
    forget_rests();
    is_driven_ = is_resting_ = false;
    rtl_.wires.rst_ni.write(false);
    set_clock(false);
    set_clock(true);
    rtl_.wires.rst_ni.write(true);
    rtl_.has_kept_state(); // the next edge is compared with the state after the reset
}

} // namespace callsim::cosim
