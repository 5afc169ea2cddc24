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

    explicit RunAhead(const Config& config)
        : timebase_{config.timebase}, phase_{1 + config.priority}, enabled_{config.enabled} {}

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
        const sc_core::sc_time& stamp = sc_core::sc_time_stamp();
        return std::max(timebase_.at(now_, phase_), stamp) - stamp;
    }

    /// Call after anything that may have scheduled an event or waited.
    void refresh_horizon();

private:
    void yield_until(Cycles cycle);
    [[nodiscard]] Cycles first_turn_from(const sc_core::sc_time& time) const;

    Cycles now_ = 0;
    Cycles horizon_ = 0;
    Timebase timebase_;
    unsigned phase_;
    bool enabled_;
};

/// Whether any process may act at or before a time.
bool is_anything_due_by(const sc_core::sc_time& time);

/// For a target that is accessed ahead of the kernel: lets all that is due by a time happen.
void catch_up(const sc_core::sc_time& time);

/// The furthest that a master runs ahead, which bounds the time to notice a request to stop.
inline constexpr Cycles longest_run_ahead = 65'536;

} // namespace callsim
