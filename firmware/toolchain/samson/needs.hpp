#pragma once

#include "callsim/toolchain/samson/routine.hpp"

#include <functional>
#include <span>

namespace callsim::samson::sam {

using ReportError = std::function<void(assembler::Place, std::size_t, const std::string&)>;

/// Follows every path of the routines, which are in order of address, and sets each one's need:
/// the greatest depth that a path reaches. Reports the first mistake in each.
void count_needs(std::span<Routine> routines, const Depths& registers, const ReportError& report);

} // namespace callsim::samson::sam
