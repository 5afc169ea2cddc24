#pragma once

#include "callsim/toolchain/pascal/ir.hpp"
#include "callsim/toolchain/pascal/target.hpp"

namespace callsim::pascal {

/// Rewrites an analysed program in the few forms that a back end handles (see README.md). What
/// has an effect keeps its order, from left to right, so all machines give the same results.
void lower(Program& program, const Target& target);

} // namespace callsim::pascal
