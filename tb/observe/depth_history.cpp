#include "callsim/observe/depth_history.hpp"

#include "callsim/sim/hierarchy.hpp"

#include <numeric>
#include <utility>

namespace callsim {
namespace {

DepthHistory::Interval joined(const DepthHistory::Interval& first, DepthHistory::Interval second) {
    second.least_depth = std::min(first.least_depth, second.least_depth);
    second.most_depth = std::max(first.most_depth, second.most_depth);
    for (const auto& [procedure, words] : first.spilled_for) {
        second.spilled_for[procedure] += words;
    }
    return second;
}

} // namespace

DepthHistory::DepthHistory(Processor& processor, const CallStack& calls) : calls_{calls} {
    for (const Counter* counter : find_all<Counter>(processor)) {
        if (const std::string_view name = counter->basename();
            name == "spilled" || name == "filled") {
            (name == "spilled" ? spilled_ : filled_).push_back(counter);
        }
    }
    processor.control.listen([this](const ControlEvent& event) { note(event.cycle); });
}

void DepthHistory::note(Cycles now) {
    constexpr std::size_t most_intervals = 1024;
    while (now / width_ >= intervals_.size()) {
        if (intervals_.size() < most_intervals) {
            intervals_.push_back(
                {depth_, depth_, intervals_.back().spilled, intervals_.back().filled});
            continue;
        }
        for (std::size_t index = 0; index < most_intervals / 2; ++index) {
            intervals_[index] = joined(intervals_[2 * index], intervals_[2 * index + 1]);
        }
        intervals_.resize(most_intervals / 2);
        width_ *= 2;
    }
    const auto sum = [](const std::vector<const Counter*>& counters) {
        return std::transform_reduce(counters.begin(), counters.end(), std::uint64_t{0},
                                     std::plus{}, std::mem_fn(&Counter::value));
    };
    depth_ = calls_.depth();
    Interval& last = intervals_.back();
    last.least_depth = std::min(last.least_depth, depth_);
    last.most_depth = std::max(last.most_depth, depth_);
    last.filled = sum(filled_);
    if (const std::uint64_t spilled = sum(spilled_); spilled != last.spilled) {
        last.spilled_for[calls_.running()] += spilled - std::exchange(last.spilled, spilled);
    }
}

} // namespace callsim
