#pragma once

#include "callsim/cpu/x86/isa/instruction.hpp"

#include <string>
#include <vector>

namespace callsim::x86 {

/// The execute stage's steps for each form of a mnemonic, or for "all"; empty for any other name.
/// The routines are code, so an example of each form is run, and its steps are noted.
std::string list_microcode(Mode mode, std::string_view name);

std::vector<std::string> microcode_names(Mode mode);

} // namespace callsim::x86
