#include "callsim/sim/run_ahead.hpp"

#include <algorithm>

namespace callsim {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

Cycles RunAhead::first_turn_from(const sc_time& time) const {
    return (time.value() + timebase_.period() - 1 - phase_) / timebase_.period();
}

void RunAhead::refresh_horizon() {
    // A target that waited has moved the kernel past local time.
    if (timebase_.at(now_, phase_) < sc_time_stamp()) {
        now_ = timebase_.now();
    }
    const sc_time reach = enabled_ ? std::min(sc_core::sc_time_to_pending_activity(),
                                              timebase_.duration(longest_run_ahead))
                                   : sc_core::SC_ZERO_TIME;
    horizon_ = first_turn_from(sc_time_stamp() + reach);
}

void RunAhead::yield_until(Cycles cycle) {
    for (Cycles next = enabled_ ? cycle : now_; next <= cycle; ++next) {
        if (const sc_time turn = timebase_.at(next, phase_); turn > sc_time_stamp()) {
            sc_core::wait(turn - sc_time_stamp());
        }
    }
    now_ = cycle;
    refresh_horizon();
}

void RunAhead::sleep_until(const sc_core::sc_event& event) {
    sc_core::wait(event);
    now_ = std::max(now_, first_turn_from(sc_time_stamp()));
    yield_until(now_);
}

bool is_anything_due_by(const sc_time& time) {
    return sc_time_stamp() + sc_core::sc_time_to_pending_activity() <= time;
}

void catch_up(const sc_time& time) {
    if (time > sc_time_stamp() && is_anything_due_by(time)) {
        sc_core::wait(time - sc_time_stamp());
    }
}

} // namespace callsim
