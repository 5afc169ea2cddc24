#pragma once

#include "callsim/toolchain/pascal/compiler.hpp"

namespace callsim::pascal::pdp11 {

/// The first is the default.
std::vector<std::string> conventions();

/// The stack grows down from `memory_top`.
BackEnd back_end(const Options& options, std::uint64_t memory_top);

} // namespace callsim::pascal::pdp11
