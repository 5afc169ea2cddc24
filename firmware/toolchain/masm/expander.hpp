#pragma once

#include "callsim/toolchain/assembler/source_stream.hpp"
#include "callsim/toolchain/masm/tokens.hpp"

namespace callsim::masm {

/// The statements up to END, with macros expanded and files included. IF and REPT stay if they
/// need a number's value, which only nasm finds. Throws SyntaxError about the source's line.
std::vector<Line> expand(assembler::SourceStream& source);

} // namespace callsim::masm
