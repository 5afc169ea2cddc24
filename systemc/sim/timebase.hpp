#pragma once

#include "callsim/sim/units.hpp"

#include <systemc>

namespace callsim {

/// A cycle has phases a picosecond apart, so that ties never depend on process order. Devices act
/// at phase 0 and masters at 1 plus their priority. When they all have, a write buffer takes what
/// comes to it, and then the bus is granted.
inline constexpr unsigned buffer_phase = 80;
inline constexpr unsigned arbitration_phase = 100;

/// Converts between cycles and kernel time, in integers, at the default resolution of 1 ps. A
/// cycle lasts a nanosecond or more.
class Timebase {
public:
    explicit constexpr Timebase(std::uint64_t hertz)
        : period_{(picoseconds_a_second + hertz / 2) / hertz} {}

    [[nodiscard]] constexpr std::uint64_t period() const { return period_; }

    [[nodiscard]] sc_core::sc_time at(Cycles cycle, unsigned phase = 0) const {
        return sc_core::sc_time::from_value(cycle * period_ + phase);
    }
    [[nodiscard]] sc_core::sc_time duration(Cycles cycles) const { return at(cycles); }

    /// The cycle that a time falls in.
    [[nodiscard]] Cycles cycle_of(const sc_core::sc_time& time) const {
        return time.value() / period_;
    }
    /// The whole cycles that cover a duration.
    [[nodiscard]] Cycles cycles_in(const sc_core::sc_time& duration) const {
        return (duration.value() + period_ - 1) / period_;
    }

    /// The whole cycles from one time to a later one, whatever their phases.
    [[nodiscard]] Cycles cycles_between(const sc_core::sc_time& from,
                                        const sc_core::sc_time& to) const {
        return to == from ? 0
                          : (to.value() + period_ - 1 - arbitration_phase - from.value()) / period_;
    }

    /// The delay that puts a transaction in a cycle, and not before a time that it has reached.
    [[nodiscard]] sc_core::sc_time delay_to(Cycles cycle,
                                            const sc_core::sc_time& reached = {}) const {
        return std::max({at(cycle), reached, sc_core::sc_time_stamp()}) - sc_core::sc_time_stamp();
    }

    /// The cycle in which a target is accessed, given the transaction's delay.
    [[nodiscard]] Cycles now(const sc_core::sc_time& delay = sc_core::SC_ZERO_TIME) const {
        return cycle_of(sc_core::sc_time_stamp() + delay);
    }
    /// The last cycle that the kernel's time can hold, with room to schedule beyond it.
    [[nodiscard]] constexpr Cycles last_cycle() const { return never / 2 / period_; }

    /// Makes an event happen at the start of a cycle that has not begun.
    void schedule(sc_core::sc_event& event, Cycles cycle) const {
        event.notify(at(cycle) - sc_core::sc_time_stamp());
    }

private:
    static constexpr std::uint64_t picoseconds_a_second = 1'000'000'000'000;
    std::uint64_t period_;
};

} // namespace callsim
