#pragma once

#include "callsim/cpu/s360/isa/instructions.hpp"

#include <string>

namespace callsim::s360 {

/// In IBM's syntax, with explicit bases. Halfwords beyond the instruction's length are ignored.
std::string disassemble(const std::array<Half, 3>& halves);

} // namespace callsim::s360
