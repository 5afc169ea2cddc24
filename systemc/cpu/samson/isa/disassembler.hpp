#pragma once

#include "callsim/cpu/samson/isa/instructions.hpp"

#include <string>

namespace callsim::samson {

/// The instruction that has this first byte and these eight after it.
std::string disassemble(std::uint8_t first, std::uint64_t rest);
std::string disassemble(const Instruction& instruction);
std::string disassemble(const Encoding& encoding, const Instruction& instruction);

/// As in "z=3 r=0 a=1".
std::string to_text(const Depths& depths);

} // namespace callsim::samson
