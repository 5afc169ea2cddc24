#pragma once

#include "callsim/bus/router.hpp"
#include "callsim/sim/probe.hpp"
#include "callsim/sim/processor.hpp"
#include "callsim/sim/settings.hpp"

namespace callsim {

inline constexpr FlagSetting run_ahead_setting{
    "sim.run_ahead", true, "skip the kernel while nothing else is due; results are the same"};
inline constexpr NumberSetting wait_states_setting{
    "memory.wait_states", 0, 0, 1000, "cycles", "what RAM and devices add to each transfer"};

constexpr NumberSetting frequency_setting(std::uint64_t hertz) {
    return {"clock.frequency", hertz, 1000, 10'000'000'000, "Hz", "sets the time axis of waves"};
}

/// A processor with its bus, memory and devices.
class Board : public sc_core::sc_module {
public:
    Router router{"router"};

    /// Driven by whoever keeps the call stack.
    Probe procedure{"procedure", Probe::text};
    Probe call_depth{"call_depth", 32};

    [[nodiscard]] virtual Processor& processor() = 0;

protected:
    explicit Board(const sc_core::sc_module_name& name) : sc_module{name} {}
};

} // namespace callsim
