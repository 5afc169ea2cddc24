#pragma once

#include "callsim/cpu/i8086/isa/architecture.hpp"

#include <span>
#include <string>

namespace callsim::i8086 {

struct Disassembly {
    std::string text; ///< as nasm reads it, with any prefixes
    std::string mnemonic;
    unsigned length = 0;
};

/// The instruction at an offset of the code segment. Bytes past those given count as zero.
Disassembly disassemble(Word ip, std::span<const Byte> bytes);

} // namespace callsim::i8086
