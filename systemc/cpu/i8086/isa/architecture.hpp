#pragma once

#include <cstdint>

namespace callsim::i8086 {

using Byte = std::uint8_t;
using Word = std::uint16_t;

inline constexpr std::uint32_t address_space = 1 << 20;

constexpr std::uint32_t physical(Word segment, Word offset) {
    return (segment * 16U + offset) % address_space;
}

namespace flag {

inline constexpr Word carry = 0x001;
inline constexpr Word parity = 0x004;
inline constexpr Word auxiliary = 0x010;
inline constexpr Word zero = 0x040;
inline constexpr Word sign = 0x080;
inline constexpr Word trap = 0x100;
inline constexpr Word interrupt = 0x200;
inline constexpr Word direction = 0x400;
inline constexpr Word overflow = 0x800;

inline constexpr Word arithmetic = carry | parity | auxiliary | zero | sign | overflow;
inline constexpr Word writable = arithmetic | trap | interrupt | direction;
inline constexpr Word always_set = 0xF002;

} // namespace flag

/// The fields of the byte that follows many opcodes.
struct ModRm {
    unsigned mode;
    unsigned reg;
    unsigned rm;

    explicit constexpr ModRm(unsigned byte) : mode{byte >> 6}, reg{byte >> 3 & 7}, rm{byte & 7} {}

    [[nodiscard]] constexpr bool is_memory() const { return mode != 3; }
    [[nodiscard]] constexpr bool is_direct() const { return mode == 0 && rm == 6; }
};

constexpr bool has_modrm(Byte opcode) {
    return (opcode & 0xC4) == 0x00 || (opcode & 0xF0) == 0x80 || (opcode & 0xFC) == 0xC4 ||
           (opcode & 0xFC) == 0xD0 || (opcode & 0xF8) == 0xD8 || (opcode & 0xF6) == 0xF6;
}

constexpr bool is_segment_prefix(Byte opcode) {
    return (opcode & 0xE7) == 0x26;
}

constexpr bool is_prefix(Byte opcode) {
    return is_segment_prefix(opcode) || (opcode & 0xFC) == 0xF0;
}

/// The chip ignores some bits of some opcodes, where later processors have other instructions.
constexpr Byte without_alias(Byte opcode) {
    return (opcode & 0xF0) == 0x60 ? opcode | 0x10 : (opcode & 0xF6) == 0xC0 ? opcode | 2 : opcode;
}

} // namespace callsim::i8086
