// The instruction set: a 16-bit word holds a 4-bit opcode and a 12-bit operand.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace tiny {

using Word = std::uint16_t;

enum class Opcode : Word {
    halt,
    ret,
    push,  ///< the accumulator
    pop,   ///< into the accumulator
    load,  ///< the operand, with its sign; this and those below have an operand
    add,   ///< the operand, with its sign
    store, ///< the accumulator, at an address
    jz,    ///< jumps if the accumulator is 0
    call,
};

inline constexpr auto mnemonics = std::to_array<std::string_view>(
    {"halt", "ret", "push", "pop", "load", "add", "store", "jz", "call"});

struct Instruction {
    Word bits;

    [[nodiscard]] Opcode opcode() const { return static_cast<Opcode>(bits >> 12); }
    [[nodiscard]] bool has_operand() const { return opcode() >= Opcode::load; }
    [[nodiscard]] Word address() const { return bits & 0xFFF; }
    [[nodiscard]] int number() const { return (address() ^ 0x800) - 0x800; }

    [[nodiscard]] std::string text() const {
        if (opcode() > Opcode::call) {
            return "?";
        }
        const int operand = opcode() <= Opcode::add ? number() : address();
        return std::string{mnemonics[bits >> 12]} +
               (has_operand() ? " " + std::to_string(operand) : "");
    }
};

} // namespace tiny
