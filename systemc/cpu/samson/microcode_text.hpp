#pragma once

#include "callsim/cpu/samson/micro_program.hpp"
#include "callsim/microcode/source.hpp"

namespace callsim::samson {

namespace micro {

/// As in "z1" or "replace 2 z".
std::string name_of(const Value& value);

microcode::Step words_of(const Program& program, const Step& step);

/// What sets a step's length, as docs/samson.md explains.
char letter_of(const Program& program, const Step& step);

} // namespace micro

/// The routines of a mnemonic, of an opcode, or of one name, with all that they call. Both are
/// empty if there is none such.
std::string list_microcode(std::string_view name);
microcode::Source microcode_source(std::string_view name);

/// Every name that those take, but for opcodes.
std::vector<std::string> microcode_names();

} // namespace callsim::samson
