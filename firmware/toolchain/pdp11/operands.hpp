#pragma once

#include "callsim/toolchain/pdp11/context.hpp"

namespace callsim::pdp11::macro11 {

struct Operand {
    unsigned field = 0;          ///< mode and register, six bits
    std::optional<Word> extra{}; ///< the word that follows the instruction
    bool is_relative = false;    ///< extra is an address, to be stored as its distance from PC
};

Operand parse_operand(Context& context, Scanner& scanner);
/// As in DEC's assembler, a plain number from 0 to 7 will do.
unsigned parse_register(Context& context, Scanner& scanner);

} // namespace callsim::pdp11::macro11
