#pragma once

#include <string>
#include <vector>

namespace callsim::s360 {

/// The microwords of an instruction, by its mnemonic, or of a routine, by its name. Empty if there
/// is none such.
std::string list_microcode(std::string_view name);

/// Every name that list_microcode takes.
std::vector<std::string> microcode_names();

} // namespace callsim::s360
