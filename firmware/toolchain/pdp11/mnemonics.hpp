#pragma once

#include "callsim/cpu/pdp11/isa/instructions.hpp"

#include <optional>
#include <string>

/// MACRO-11's permanent symbols: instructions and registers.
namespace callsim::pdp11::macro11 {

struct Mnemonic {
    Word opcode;
    Format format;
    Word largest_count = 077;   ///< for Format::count
    bool register_last = false; ///< Format::register_destination, written as in MUL X,R0
    /// DEC's assembler has it, so it has a value and no symbol hides it as an operation.
    bool is_permanent = true;
    bool is_on_vm1 = true;
};

const Mnemonic* find_mnemonic(const std::string& name);

/// R0 to R7, SP and PC.
std::optional<unsigned> find_register(std::string_view name);
/// All but R6 and R7, which DEC's assembler leaves to the program.
bool is_reserved_register(std::string_view name);

} // namespace callsim::pdp11::macro11
