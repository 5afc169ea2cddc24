#pragma once

#include "callsim/cpu/s360/interruption.hpp"

namespace callsim::s360 {

// The codes above 9 are the signs of packed decimal numbers.

constexpr bool is_minus_code(unsigned code) {
    return code == 0xB || code == 0xD;
}

constexpr bool is_plus_code(unsigned code) {
    return code > 9 && !is_minus_code(code);
}

[[noreturn]] inline void raise_bad_digit() {
    throw ProgramCheck{Exception::data, "a packed decimal operand has a digit above 9"};
}

[[noreturn]] inline void raise_bad_sign() {
    throw ProgramCheck{Exception::data, "a packed decimal operand has no sign"};
}

/// Throws for a code that is no sign.
inline bool is_minus(unsigned code) {
    if (code <= 9) {
        raise_bad_sign();
    }
    return is_minus_code(code);
}

inline unsigned checked_digit(unsigned code) {
    if (code > 9) {
        raise_bad_digit();
    }
    return code;
}

} // namespace callsim::s360
