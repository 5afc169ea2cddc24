#pragma once

#include "callsim/cpu/s360/isa/instructions.hpp"

#include <string>

namespace callsim::s360 {

/// The values are the interruption codes.
enum class Exception : Byte {
    operation = 1,
    privileged_operation,
    execute,
    protection,
    addressing,
    specification,
    data,
    fixed_point_overflow,
    fixed_point_divide,
    decimal_overflow,
    decimal_divide,
};

/// Thrown by the micro-step that finds the exception; it ends the instruction there.
struct ProgramCheck {
    Exception exception;
    std::string detail{};

    /// As in "data exception (S0C7): ...".
    [[nodiscard]] std::string describe() const;
};

[[noreturn]] void raise_addressing(Word address);
[[noreturn]] void raise_protection(Word address);
[[noreturn]] void raise_boundary(Word address, unsigned size);
[[noreturn]] void raise_odd_register(unsigned number);
[[noreturn]] void raise_operation(unsigned opcode);

/// Where an interruption leaves the old PSW and finds the new one.
struct PswPair {
    Word old_psw;
    Word new_psw;
};

inline constexpr PswPair external_psws{0x18, 0x58};
inline constexpr PswPair supervisor_call_psws{0x20, 0x60};
inline constexpr PswPair program_psws{0x28, 0x68};

} // namespace callsim::s360
