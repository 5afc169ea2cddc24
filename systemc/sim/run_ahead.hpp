#pragma once

#include "callsim/sim/timebase.hpp"

namespace callsim {

/// A master's local time. It runs ahead of the kernel up to the horizon, the next pending event,
/// and yields there. Nothing else can act in between, so the result is exact.
///
/// Use it from one SC_THREAD, and call advance_to before the first action.
class RunAhead {
public:
    struct Config {
        Timebase timebase;
        bool enabled = true;   ///< if not, every cycle goes through the kernel
        unsigned priority = 0; ///< distinct among masters; the lowest acts first in a cycle
    };

    /// Thrown in the master's thread, between its transfers, after abandon().
    struct Abandoned {};

    /// Throws SettingError if the time resolution cannot express the clock.
    explicit RunAhead(const Config& config)
        : timebase_{config.timebase}, phase_{1 + config.priority},
          period_{timebase_.duration(1).value()}, turn_{timebase_.at(0, phase_).value()},
          enabled_{config.enabled} {}

    [[nodiscard]] Cycles now() const { return now_; }
    [[nodiscard]] const Timebase& timebase() const { return timebase_; }

    /// Whether advance_to(cycle) would hand control to the kernel.
    [[nodiscard]] bool would_yield(Cycles cycle) const { return cycle >= horizon_; }

    /// Moves local time forward, or leaves it where it is.
    void advance_to(Cycles cycle) {
        if (would_yield(cycle)) [[unlikely]] {
            yield_until(cycle);
        }
        now_ = cycle;
    }

    /// Like advance_to, but brings the kernel there too.
    void synchronise_at(Cycles cycle) { yield_until(cycle); }

    /// Sleeps until an event, and wakes at this master's next turn.
    void sleep_until(const sc_core::sc_event& event);

    /// How far local time is ahead of the kernel: the delay that a transaction starts with.
    [[nodiscard]] sc_core::sc_time offset() const {
        const Ticks stamp = sc_core::sc_time_stamp().value();
        return sc_core::sc_time::from_value(std::max(turn_in(now_), stamp) - stamp);
    }

    /// Call after anything that may have scheduled an event or waited.
    void refresh_horizon();

    /// From now on each cycle waits for an edge, which comes `lag` after the cycle's start.
    void follow(const sc_core::sc_event& edge, const sc_core::sc_time& lag);

    /// Lets an event cut the master's waits short, so that it notices abandon() at once.
    void wake_on(const sc_core::sc_event& event) { alarm_ = &event; }
    void abandon() { is_abandoned_ = true; }
    /// Forgets abandon(), and moves to this master's next turn.
    void start_afresh();

private:
    /// Kernel time as a plain number, since making an sc_time is a call into the library.
    using Ticks = std::uint64_t;

    [[nodiscard]] Ticks turn_in(Cycles cycle) const { return cycle * period_ + turn_; }
    void yield_until(Cycles cycle);
    void wait_for_turn(Cycles cycle);
    void take_next_turn();
    void throw_if_abandoned() const;

    Cycles now_ = 0;
    Cycles horizon_ = 0;
    Timebase timebase_;
    unsigned phase_;
    Ticks period_;
    Ticks turn_; ///< from the start of a cycle
    bool enabled_;
    bool is_abandoned_ = false;
    const sc_core::sc_event* edge_ = nullptr;
    const sc_core::sc_event* alarm_ = nullptr;
};

/// Whether any process may act at or before a time.
bool is_anything_due_by(const sc_core::sc_time& time);

/// For a target that is accessed ahead of the kernel: lets all that is due by a time happen.
void catch_up(const sc_core::sc_time& time);
/// The same, up to a phase of a cycle.
void catch_up(const Timebase& timebase, Cycles cycle, unsigned phase);

/// The furthest that a master runs ahead, which bounds the time to notice a request to stop.
inline constexpr Cycles longest_run_ahead = 65'536;

} // namespace callsim
