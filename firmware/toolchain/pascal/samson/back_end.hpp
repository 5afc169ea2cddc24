#pragma once

#include "callsim/toolchain/pascal/compiler.hpp"
#include "callsim/toolchain/samson/assembler.hpp"

namespace callsim::pascal::samson {

/// The first is the default.
std::vector<std::string> conventions();

/// No procedure will need more than `registers` of any stack; with 0, than the capacity has.
BackEnd back_end(const Options& options, const callsim::samson::Capacity& capacity,
                 unsigned registers = 0);

} // namespace callsim::pascal::samson
