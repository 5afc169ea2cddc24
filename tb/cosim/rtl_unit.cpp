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

void RtlUnit::restart() {
    rtl_.wires.rst_ni.write(false);
    set_clock(false);
    set_clock(true);
    rtl_.wires.rst_ni.write(true);
}

} // namespace callsim::cosim
