#include "callsim/sim/timebase.hpp"

#include "callsim/sim/run_ahead.hpp"
#include "callsim/sim/settings.hpp"

#include <fmt/format.h>

#include <cmath>

namespace callsim {
namespace {

constexpr std::uint64_t femtoseconds_a_picosecond = 1000;

std::uint64_t femtoseconds_a_tick() {
    return std::llround(sc_core::sc_get_time_resolution().to_seconds() * 1e15);
}

std::uint64_t whole_picoseconds(const sc_core::sc_time& period) {
    const std::uint64_t femtoseconds = period.value() * femtoseconds_a_tick();
    if (femtoseconds == 0 || femtoseconds % femtoseconds_a_picosecond != 0) {
        throw SettingError{
            fmt::format("a cycle lasts one or more whole picoseconds, not {}", period.to_string())};
    }
    return femtoseconds / femtoseconds_a_picosecond;
}

} // namespace

Timebase::Timebase(const sc_core::sc_time& period) : period_{whole_picoseconds(period)} {}

void Timebase::read_resolution() const {
    const std::uint64_t tick = femtoseconds_a_tick();
    const std::uint64_t cycle = period_ * femtoseconds_a_picosecond;
    const auto refuse = [this](std::string_view flaw, std::string_view remedy) {
        throw SettingError{fmt::format("a time resolution of {} {} a cycle of {} ps; give "
                                       "sc_set_time_resolution a {} one, or change the clock",
                                       sc_core::sc_get_time_resolution().to_string(), flaw, period_,
                                       remedy),
                           {"clock.frequency"}};
    };
    if (cycle == 0 || cycle % tick != 0) {
        refuse("cannot express", "finer");
    }
    if (cycle / tick > never / 4 / longest_run_ahead) {
        refuse("runs out of time too soon with", "coarser");
    }
    const bool has_room = period_ > std::uint64_t{2} * arbitration_phase;
    ticks_ = {cycle / tick, has_room ? femtoseconds_a_picosecond / tick : 0};
}

/// Phase 0 is long enough for a platform's signals to settle, and each other for a notification.
std::uint64_t Timebase::delta_phase() {
    constexpr std::uint64_t settling = 32;
    const std::uint64_t deltas = sc_core::sc_delta_count_at_current_time();
    return deltas < settling ? 0 : 1 + (deltas - settling) / 2;
}

} // namespace callsim
