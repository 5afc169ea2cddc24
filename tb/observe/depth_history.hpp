#pragma once

#include "callsim/observe/call_stack.hpp"
#include "callsim/sim/counter.hpp"

#include <map>

namespace callsim {

/// The depth of calls and the words spilled and filled, over time. Its intervals double whenever
/// there would be too many, so it takes the same room for any run.
class DepthHistory {
public:
    struct Interval {
        std::size_t least_depth;
        std::size_t most_depth;
        std::uint64_t spilled = 0; ///< since the start of the run
        std::uint64_t filled = 0;
        /// The words of this interval alone, by the procedure that was being entered.
        std::map<CallStack::Index, std::uint64_t> spilled_for{};
    };

    DepthHistory(Processor& processor, const CallStack& calls);

    /// Brings the intervals up to a cycle.
    void note(Cycles now);

    [[nodiscard]] Cycles interval_cycles() const { return width_; }
    [[nodiscard]] const std::vector<Interval>& intervals() const { return intervals_; }
    [[nodiscard]] bool has_spills() const { return !spilled_.empty(); }

private:
    const CallStack& calls_;
    std::vector<const Counter*> spilled_;
    std::vector<const Counter*> filled_;
    std::vector<Interval> intervals_{{0, 0}};
    Cycles width_ = 1;
    std::size_t depth_ = 0;
};

} // namespace callsim
