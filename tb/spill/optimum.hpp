#pragma once

#include "callsim/spill/trace.hpp"

namespace callsim::spill {

struct Prices {
    std::uint64_t word = 4;
    std::uint64_t episode = 0;
};

/// No sum over a trace overflows with prices up to this.
inline constexpr std::uint64_t max_price = 1'000'000;

/// The least cost of any schedule that knows the whole trace, and may make one spill or fill of any
/// size at each event. Every frame must fit the registers.
std::uint64_t optimum(const Trace& trace, unsigned registers, const Prices& prices);

} // namespace callsim::spill
