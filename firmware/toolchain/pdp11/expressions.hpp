#pragma once

#include "callsim/toolchain/pdp11/context.hpp"

namespace callsim::pdp11::macro11 {

/// A signed 16-bit value, which may be a register. Operators apply from left to right.
Value parse_expression(Context& context, Scanner& scanner);
/// The same, where a register makes no sense.
Value parse_number(Context& context, Scanner& scanner);
/// A number from `lowest` to `highest`; `what` names it in the error. Zero if it is unknown.
Word parse_bounded(Context& context, Scanner& scanner, int lowest, int highest,
                   std::string_view what);

/// A symbol of the program, or else a register or an instruction's opcode.
std::optional<Value> find_value(Context& context, const std::string& name, std::size_t column);

} // namespace callsim::pdp11::macro11
