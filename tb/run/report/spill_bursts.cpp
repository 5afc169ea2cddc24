#include "callsim/run/report/spill_bursts.hpp"

#include <algorithm>
#include <utility>

namespace callsim::report {

void SpillBursts::note(Cycles now, CallStack::Index running, std::uint64_t spilled,
                       std::uint64_t filled) {
    if (const std::uint64_t words = spilled - std::exchange(spilled_, spilled); words != 0) {
        current_.from = current_.words == 0 ? last_ : current_.from;
        current_.to = now;
        current_.words += words;
        current_.spilled_for[running] += words;
    }
    if (std::exchange(filled_, filled) != filled) {
        rank(largest_, std::exchange(current_, {}));
    }
    last_ = now;
}

void SpillBursts::rank(std::vector<Burst>& bursts, const Burst& burst) {
    constexpr std::size_t most_bursts = 3;
    if (burst.words > (bursts.size() < most_bursts ? 0 : bursts.back().words)) {
        bursts.insert(std::ranges::upper_bound(bursts, burst.words, std::greater{}, &Burst::words),
                      burst);
        bursts.resize(std::min(bursts.size(), most_bursts));
    }
}

std::vector<SpillBursts::Burst> SpillBursts::largest() const {
    std::vector<Burst> bursts = largest_;
    rank(bursts, current_);
    return bursts;
}

} // namespace callsim::report
