#pragma once

#include "callsim/toolchain/pascal/samson/generator.hpp"

namespace callsim::pascal::samson {

/// The procedures that BAL can call. Such a one is not recursive and not passed as a parameter, and
/// fits in the window of each caller. It has no static link, so if it lies within a procedure that
/// has a frame, all its callers must run in that frame.
Subroutines choose_subroutines(const Program& program, const Demands& demands,
                               const PerBank& registers);

/// Adds to each need those of the subroutines that run in the same window.
Demands with_subroutines(const Program& program, Demands demands, const Subroutines& subroutines);

} // namespace callsim::pascal::samson
