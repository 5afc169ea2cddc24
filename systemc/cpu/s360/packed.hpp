#pragma once

#include "callsim/cpu/s360/interruption.hpp"

namespace callsim::s360 {

[[noreturn]] inline void raise_bad_digit() {
    throw ProgramCheck{Exception::data, "a packed decimal operand has a digit above 9"};
}

/// Throws for a code that is no sign.
inline bool is_minus(unsigned code) {
    if (code <= 9) {
        throw ProgramCheck{Exception::data, "a packed decimal operand has no sign"};
    }
    return code == 0xB || code == 0xD;
}

inline unsigned checked_digit(unsigned code) {
    if (code > 9) {
        raise_bad_digit();
    }
    return code;
}

} // namespace callsim::s360
