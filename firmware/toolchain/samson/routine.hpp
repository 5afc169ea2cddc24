#pragma once

#include "callsim/cpu/samson/isa/instructions.hpp"
#include "callsim/toolchain/assembler/source_files.hpp"
#include "callsim/toolchain/samson/syntax.hpp"

namespace callsim::samson::sam {

/// An instruction, as the counting of registers sees it.
struct Statement {
    std::uint64_t address;
    assembler::Place place;
    std::size_t column;
    Instruction instruction;
    Signature callee{}; ///< stated for an indirect call, and for `.op`, which has no opcode
};

/// A procedure, or a subroutine for BAL, which runs in its caller's window and frame.
struct Routine {
    std::string name;
    bool is_subroutine;
    Signature signature;
    std::uint64_t address;
    assembler::Place place;
    std::vector<Statement> statements{};
    Word frame_bytes = frame::first_local;
    Depths need{};
};

} // namespace callsim::samson::sam
