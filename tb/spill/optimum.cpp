#include "callsim/spill/optimum.hpp"

#include <algorithm>
#include <limits>

namespace callsim::spill {
namespace {

constexpr std::uint64_t unreachable = std::numeric_limits<std::uint64_t>::max() / 2;

/// The least cost so far, by the number of resident words.
using Costs = std::vector<std::uint64_t>;

/// Allows one move. A sweep each way finds every count's cheapest origin in linear time.
void relax(Costs& costs, Costs& moved, const Prices& prices) {
    moved = costs;
    for (std::size_t count = 1; count < moved.size(); ++count) {
        moved[count] = std::min(moved[count], moved[count - 1] + prices.word);
    }
    for (std::size_t count = moved.size() - 1; count > 0; --count) {
        moved[count - 1] = std::min(moved[count - 1], moved[count] + prices.word);
    }
    for (std::size_t count = 0; count < costs.size(); ++count) {
        costs[count] = std::min(costs[count], moved[count] + prices.episode);
    }
}

void keep_only(Costs& costs, std::uint64_t least, std::uint64_t most) {
    std::fill_n(costs.begin(), least, unreachable);
    std::fill_n(costs.rbegin(), costs.size() - 1 - std::min(most, costs.size() - 1), unreachable);
}

} // namespace

std::uint64_t optimum(const Trace& trace, unsigned registers, const Prices& prices) {
    Costs costs(registers + 1, unreachable);
    Costs scratch;
    costs[0] = 0;
    std::vector<std::uint32_t> frames{0};
    std::uint64_t depth = 0;
    trace.for_each_event([&](const Trace::Event& event) {
        if (event.words != 0) {
            relax(costs, scratch, prices);
            std::shift_right(costs.begin(), costs.end(), event.words);
            depth += frames.emplace_back(event.words);
        } else {
            std::shift_left(costs.begin(), costs.end(), frames.back());
            keep_only(costs, 0, registers - frames.back());
            relax(costs, scratch, prices);
            depth -= frames.back();
            frames.pop_back();
        }
        keep_only(costs, frames.back(), depth);
    });
    return std::ranges::min(costs);
}

} // namespace callsim::spill
