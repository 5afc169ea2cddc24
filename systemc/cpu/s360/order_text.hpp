#pragma once

#include "callsim/cpu/s360/micro_step.hpp"

#include <string>

namespace callsim::s360 {

/// As in "R[LB]".
std::string text_of(const micro::Operand& operand);
/// As in "H <- B + D". Empty for a note.
std::string text_of(const micro::Order& order);
/// As in "add".
std::string_view name_of(micro::Function function);

} // namespace callsim::s360
