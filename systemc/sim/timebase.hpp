#pragma once

#include "callsim/sim/units.hpp"

#include <systemc>

#include <algorithm>
#include <type_traits>

namespace callsim {

/// A cycle has phases, so that ties never depend on process order. Devices act at phase 0 and
/// masters at 1 plus their priority. When they all have, those that wait for a lock try again, a
/// write buffer takes what comes to it, and then the bus is granted.
inline constexpr unsigned first_retry_phase = 40;
inline constexpr unsigned buffer_phase = 80;
inline constexpr unsigned arbitration_phase = 100;

/// Converts between cycles and kernel time, in integers. A cycle is a whole number of picoseconds.
/// Its phases are a picosecond apart or, at a coarser time resolution, some delta cycles.
///
/// Whatever takes or gives kernel time throws SettingError if the resolution cannot express a
/// cycle. The resolution is read at the first such call.
class Timebase {
public:
    explicit constexpr Timebase(std::uint64_t hertz)
        : period_{(picoseconds_a_second + hertz / 2) / hertz} {}
    /// From the period of a clock, such as an sc_clock's.
    explicit Timebase(const sc_core::sc_time& period);

    // A copy reads the resolution for itself, so that it can be made in a constant expression.
    constexpr Timebase(const Timebase& other) : period_{other.period_} {}
    constexpr Timebase& operator=(const Timebase& other) {
        period_ = other.period_;
        ticks_ = {};
        return *this;
    }

    /// In picoseconds.
    [[nodiscard]] constexpr std::uint64_t period() const { return period_; }

    [[nodiscard]] sc_core::sc_time at(Cycles cycle, unsigned phase = 0) const {
        const Ticks& each = ticks();
        return sc_core::sc_time::from_value(cycle * each.cycle + phase * each.phase);
    }
    [[nodiscard]] sc_core::sc_time duration(Cycles cycles) const { return at(cycles); }

    /// The cycle that a time falls in.
    [[nodiscard]] Cycles cycle_of(const sc_core::sc_time& time) const {
        return time.value() / ticks().cycle;
    }
    /// The whole cycles that cover a duration.
    [[nodiscard]] Cycles cycles_in(const sc_core::sc_time& duration) const {
        const Ticks& each = ticks();
        return (duration.value() + each.cycle - 1) / each.cycle;
    }

    /// The whole cycles from one time to a later one, whatever their phases.
    [[nodiscard]] Cycles cycles_between(const sc_core::sc_time& from,
                                        const sc_core::sc_time& to) const {
        if (to == from) {
            return 0;
        }
        const Ticks& each = ticks();
        return (to.value() + each.cycle - 1 - arbitration_phase * each.phase - from.value()) /
               each.cycle;
    }

    /// The delay that puts a transaction in a cycle, and not before a time that it has reached.
    [[nodiscard]] sc_core::sc_time delay_to(Cycles cycle,
                                            const sc_core::sc_time& reached = {}) const {
        const sc_core::sc_time& stamp = sc_core::sc_time_stamp();
        return std::max({at(cycle), reached, stamp}) - stamp;
    }

    /// The cycle in which a target is accessed, given the transaction's delay.
    [[nodiscard]] Cycles now(const sc_core::sc_time& delay = sc_core::SC_ZERO_TIME) const {
        return cycle_of(sc_core::sc_time_stamp() + delay);
    }
    /// The last cycle that the kernel's time can hold, with room to schedule beyond it.
    [[nodiscard]] constexpr Cycles last_cycle() const {
        return never / 2 / (std::is_constant_evaluated() ? period_ : ticks().cycle);
    }

    /// Makes an event happen at the start of a cycle that has not begun.
    void schedule(sc_core::sc_event& event, Cycles cycle) const {
        event.notify(at(cycle) - sc_core::sc_time_stamp());
    }

    /// Where the kernel is, against a phase at the time that at() gives for it.
    [[nodiscard]] bool is_before(const sc_core::sc_time& time, unsigned phase) const {
        const sc_core::sc_time& stamp = sc_core::sc_time_stamp();
        return stamp < time || (counts_deltas() && stamp == time && delta_phase() < phase);
    }
    [[nodiscard]] bool is_past(const sc_core::sc_time& time, unsigned phase) const {
        const sc_core::sc_time& stamp = sc_core::sc_time_stamp();
        return stamp > time || (counts_deltas() && stamp == time && delta_phase() > phase);
    }

    /// Makes the calling thread wait for such a phase, if it is still to come.
    void wait_for(const sc_core::sc_time& time, unsigned phase) const {
        if (const sc_core::sc_time& stamp = sc_core::sc_time_stamp(); stamp < time) {
            sc_core::wait(time - stamp);
        }
        while (counts_deltas() && is_before(time, phase)) {
            sc_core::wait(sc_core::SC_ZERO_TIME);
        }
    }
    void wait_for(Cycles cycle, unsigned phase) const { wait_for(at(cycle, phase), phase); }

private:
    static constexpr std::uint64_t picoseconds_a_second = 1'000'000'000'000;

    /// In units of the time resolution.
    struct Ticks {
        std::uint64_t cycle = 0;
        std::uint64_t phase = 0;
    };

    [[nodiscard]] const Ticks& ticks() const {
        if (ticks_.cycle == 0) [[unlikely]] {
            read_resolution();
        }
        return ticks_;
    }
    [[nodiscard]] bool counts_deltas() const { return ticks().phase == 0; }
    void read_resolution() const;
    static std::uint64_t delta_phase();

    std::uint64_t period_;
    mutable Ticks ticks_{};
};

/// A module whose parts all count the cycles of one clock.
class Timed {
public:
    virtual ~Timed() = default;
    [[nodiscard]] virtual const Timebase& cycle_length() const = 0;
};

} // namespace callsim
