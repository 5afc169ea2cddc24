#pragma once

#include <cstdint>
#include <limits>

namespace callsim {

using Cycles = std::uint64_t;
using Address = std::uint64_t;

inline constexpr Cycles never = std::numeric_limits<Cycles>::max();

} // namespace callsim
