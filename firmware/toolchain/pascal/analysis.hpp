#pragma once

#include "callsim/toolchain/pascal/ir.hpp"

namespace callsim::pascal {

/// Drops the procedures and globals that the program cannot reach, and finds how the others are
/// used.
void analyse(Program& program);

/// Drops statements that cannot run, jumps to the next statement, and labels that nothing names.
void tidy_jumps(Program& program);

} // namespace callsim::pascal
