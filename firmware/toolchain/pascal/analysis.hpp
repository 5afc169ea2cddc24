#pragma once

#include "callsim/toolchain/pascal/ir.hpp"

namespace callsim::pascal {

/// Drops the procedures and globals that the program cannot reach, and finds how the others are
/// used.
void analyse(Program& program);

/// Drops statements that cannot run, jumps to the next statement, and labels that nothing names.
void tidy_jumps(Program& program);

/// For each statement, the loops that begin there less those that have just ended.
std::vector<int> loop_edges(const std::vector<Statement>& body);

/// The variables that a procedure may keep in registers, the most used first.
std::vector<const Variable*> register_candidates(const Program& program,
                                                 const Procedure& procedure);

} // namespace callsim::pascal
