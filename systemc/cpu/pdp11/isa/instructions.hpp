#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace callsim::pdp11 {

using Word = std::uint16_t;

/// Where an instruction keeps its operands. Digits are octal, as in DEC's handbooks.
enum class Format : std::uint8_t {
    none,
    flags,                ///< 00024F, 00026F: a mask of N, Z, V and C
    destination,          ///< xxxxDD
    source_destination,   ///< xxSSDD
    register_destination, ///< xxxRDD
    single_register,      ///< xxxxxR
    branch,               ///< a signed 8-bit offset in words
    loop,                 ///< xxxRNN: NN words back
    count,                ///< xxxxNN
    code,                 ///< an 8-bit number for the trap handler
};

// clang-format off
enum class Operation : std::uint8_t {
    halt, wait, rti, bpt, iot, reset, rtt, start, step, jmp, rts, clear_flags, set_flags, swab,
    branch, jsr, clr, com, inc, dec, neg, adc, sbc, tst, ror, rol, asr, asl, mark, sxt, mtps, mfps,
    mov, cmp, bit, bic, bis, add, sub, exclusive_or, sob, emt, trap,
};
// clang-format on

struct Instruction {
    std::string_view mnemonic;
    Word opcode;
    Format format;
    Operation operation;
    bool is_byte = false;
};

/// Every instruction of the K1801VM1, under its usual mnemonic.
std::span<const Instruction> instructions();

/// The instruction that a word encodes, or null if the VM1 traps it as reserved.
const Instruction* find_instruction(Word word);

constexpr unsigned source_mode(Word word) {
    return (word >> 9) & 7U;
}
constexpr unsigned source_register(Word word) {
    return (word >> 6) & 7U;
}
constexpr unsigned destination_mode(Word word) {
    return (word >> 3) & 7U;
}
constexpr unsigned destination_register(Word word) {
    return word & 7U;
}

inline constexpr unsigned sp_register = 6;
inline constexpr unsigned pc_register = 7;

} // namespace callsim::pdp11
