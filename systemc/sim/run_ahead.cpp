#include "callsim/sim/run_ahead.hpp"

#include <algorithm>

namespace callsim {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

void RunAhead::refresh_horizon() {
    const Ticks stamp = sc_time_stamp().value();
    // A target that waited has moved the kernel past local time.
    if (turn_in(now_) < stamp) {
        now_ = stamp / period_;
    }
    if (!enabled_ || is_abandoned_) {
        horizon_ = 0;
        return;
    }
    const Ticks reach = stamp + std::min<Ticks>(sc_core::sc_time_to_pending_activity().value(),
                                                longest_run_ahead * period_);
    // It is the first turn at or after that, and is most often where it was.
    if (turn_in(horizon_) - reach >= period_) {
        horizon_ = reach <= turn_ ? 0 : (reach - turn_ + period_ - 1) / period_;
    }
}

void RunAhead::throw_if_abandoned() const {
    if (is_abandoned_) [[unlikely]] {
        throw Abandoned{};
    }
}

void RunAhead::yield_until(Cycles cycle) {
    throw_if_abandoned();
    for (Cycles next = enabled_ ? cycle : std::min(now_ + 1, cycle); next <= cycle; ++next) {
        wait_for_turn(next);
    }
    now_ = cycle;
    refresh_horizon();
}

[[gnu::always_inline]] inline void RunAhead::wait_for_turn(Cycles cycle) {
    const sc_time turn = sc_time::from_value(turn_in(cycle));
    if (edge_ != nullptr) {
        while (timebase_.now() < cycle && !is_abandoned_) {
            sc_core::wait(*edge_);
        }
    } else if (enabled_ && alarm_ != nullptr && cycle > now_ + 1) {
        while (sc_time_stamp() < turn && !is_abandoned_) {
            sc_core::wait(turn - sc_time_stamp(), *alarm_);
        }
    }
    throw_if_abandoned();
    timebase_.wait_for(turn, phase_);
    throw_if_abandoned();
}

void RunAhead::take_next_turn() {
    const Cycles cycle = timebase_.now();
    now_ = std::max(now_, timebase_.is_past(sc_time::from_value(turn_in(cycle)), phase_) ? cycle + 1
                                                                                         : cycle);
    yield_until(now_);
}

void RunAhead::sleep_until(const sc_core::sc_event& event) {
    throw_if_abandoned();
    alarm_ != nullptr ? sc_core::wait(event | *alarm_) : sc_core::wait(event);
    take_next_turn();
}

void RunAhead::follow(const sc_core::sc_event& edge, const sc_time& lag) {
    edge_ = &edge;
    turn_ = (timebase_.at(0, phase_) + lag).value();
    enabled_ = false;
}

void RunAhead::start_afresh() {
    is_abandoned_ = false;
    take_next_turn();
}

bool is_anything_due_by(const sc_time& time) {
    return sc_time_stamp() + sc_core::sc_time_to_pending_activity() <= time;
}

void catch_up(const sc_time& time) {
    if (time > sc_time_stamp() && is_anything_due_by(time)) {
        sc_core::wait(time - sc_time_stamp());
    }
}

void catch_up(const Timebase& timebase, Cycles cycle, unsigned phase) {
    if (const sc_time time = timebase.at(cycle, phase); is_anything_due_by(time)) {
        timebase.wait_for(time, phase);
    }
}

} // namespace callsim
