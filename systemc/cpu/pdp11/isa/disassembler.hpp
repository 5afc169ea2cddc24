#pragma once

#include "callsim/cpu/pdp11/isa/instructions.hpp"

#include <array>
#include <string>

namespace callsim::pdp11 {

struct Disassembly {
    std::string text; ///< MACRO-11, in octal: "MOV #6403,R5"
    unsigned words;   ///< the instruction's length, 1 to 3
};

/// The instruction that starts with words[0] at an address. Its text assembles to the same words
/// there, so a word that has no mnemonic of its own is shown as ".WORD n".
Disassembly disassemble(Word address, std::array<Word, 3> words);

} // namespace callsim::pdp11
