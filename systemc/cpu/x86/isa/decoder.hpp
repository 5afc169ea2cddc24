#pragma once

#include "callsim/cpu/x86/isa/instruction.hpp"

#include <optional>
#include <span>
#include <string>

namespace callsim::x86 {

/// Nothing if the bytes end inside the instruction. Bytes that are no instruction give
/// Op::invalid, with a length of 0.
std::optional<Instruction> decode(Mode mode, Word address, std::span<const std::uint8_t> bytes);

/// In Intel's syntax.
std::string disassemble(Mode mode, Word address, std::span<const std::uint8_t> bytes);

} // namespace callsim::x86
