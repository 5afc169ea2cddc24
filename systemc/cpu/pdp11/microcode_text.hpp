#pragma once

#include "callsim/cpu/pdp11/micro_step.hpp"

#include <string>
#include <vector>

namespace callsim::microcode {
struct Source;
} // namespace callsim::microcode

namespace callsim::pdp11 {

/// A step's letter, as in "?R'".
std::string letter_of(const micro::Step& step);

/// A step's register transfer, as in "sp <- pc + 2n".
std::string transfer_of(const micro::Step& step);

/// The micro-steps of an instruction, named by its mnemonic or its opcode in octal, or of a
/// routine, by its name. Empty if there is none such.
std::string list_microcode(std::string_view name);

/// The same routines, for a user to edit.
microcode::Source microcode_source(std::string_view name);

/// Every name that those take, but for opcodes.
std::vector<std::string> microcode_names();

} // namespace callsim::pdp11
