#pragma once

#include "callsim/sim/probe.hpp"

#include <map>
#include <string>

namespace callsim {

/// One probe's values by cycle, as a waveform would show them, kept until they are taken.
class ProbeHistory : private ProbeSink {
public:
    struct Level {
        Bits bits{};
        std::string text{};
    };

    /// Connects to the probe, so call it before the simulation starts.
    explicit ProbeHistory(Probe& probe) { probe.connect(*this, 0); }
    ProbeHistory(const ProbeHistory&) = delete;
    ProbeHistory& operator=(const ProbeHistory&) = delete;

    /// Passes `visit(cycle, level)` each value before a cycle, in order, and forgets it.
    template <typename Visit>
    void take_until(Cycles end, const Visit& visit) {
        for (; !levels_.empty() && levels_.begin()->first < end; levels_.erase(levels_.begin())) {
            latest_ = std::move(levels_.begin()->second);
            visit(levels_.begin()->first, latest_);
        }
    }

    /// The value in a cycle; the earlier ones are forgotten.
    const Level& at(Cycles cycle) {
        take_until(cycle + 1, [](Cycles, const Level&) {});
        return latest_;
    }

private:
    void set(unsigned probe, Cycles now, std::uint64_t value) override {
        schedule(probe, now, value);
    }
    void set(unsigned probe, Cycles now, std::string_view text) override {
        schedule(probe, now, text);
    }
    void schedule(unsigned probe, Cycles later, std::uint64_t value) override {
        schedule_bits(probe, later, {value});
    }
    void schedule(unsigned /*probe*/, Cycles later, std::string_view text) override {
        levels_[later].text = text;
    }
    void schedule_bits(unsigned /*probe*/, Cycles later, Bits bits) override {
        levels_[later].bits = bits;
    }

    std::map<Cycles, Level> levels_{{0, Level{}}};
    Level latest_;
};

} // namespace callsim
