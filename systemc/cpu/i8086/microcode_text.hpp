#pragma once

#include "callsim/cpu/i8086/micro_step.hpp"

#include <string>
#include <vector>

namespace callsim::i8086 {

/// What a step does, such as "tmpb := ss:[sp]; sp := sp + 2".
std::string transfer_of(const micro::Step& step);

/// The forms of an instruction, and the steps of their routines. Empty for an unknown mnemonic.
std::string list_microcode(std::string_view mnemonic);
std::vector<std::string> microcode_names();

} // namespace callsim::i8086
