#pragma once

#include "callsim/observe/call_stack.hpp"

#include <map>

namespace callsim::report {

/// Finds the largest bursts of a run. A burst is spills with no fill among them.
class SpillBursts {
public:
    struct Burst {
        Cycles from = 0; ///< of the last call or return before it
        Cycles to = 0;
        std::uint64_t words = 0;
        std::map<CallStack::Index, std::uint64_t> spilled_for{}; ///< the procedures being entered
    };

    /// Call after each call and return, with the words that have moved since the run began.
    void note(Cycles now, CallStack::Index running, std::uint64_t spilled, std::uint64_t filled);

    /// The largest first, and of two equal ones the earlier.
    [[nodiscard]] std::vector<Burst> largest() const;

private:
    static void rank(std::vector<Burst>& bursts, const Burst& burst);

    std::vector<Burst> largest_;
    Burst current_;
    Cycles last_ = 0;
    std::uint64_t spilled_ = 0;
    std::uint64_t filled_ = 0;
};

} // namespace callsim::report
