#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace callsim::samson {

using Word = std::uint32_t;

/// The three register stacks, in the order in which everything lists them.
inline constexpr std::size_t int_stack = 0;
inline constexpr std::size_t real_stack = 1;
inline constexpr std::size_t address_stack = 2;
inline constexpr std::array all_stacks = {int_stack, real_stack, address_stack};
inline constexpr std::string_view stack_letters = "zra";
inline constexpr std::array<std::string_view, 3> stack_names = {"int", "real", "address"};

/// A number of words on each stack.
using Depths = std::array<unsigned, 3>;

/// Counts the letters of a signature such as "zza".
constexpr Depths depths_of(std::string_view letters) {
    Depths depths{};
    for (const char letter : letters) {
        ++depths.at(stack_letters.find(letter));
    }
    return depths;
}

inline constexpr unsigned depth_bits = 7;
inline constexpr unsigned packed_bits = 3 * depth_bits;
inline constexpr unsigned max_need = (1U << depth_bits) - 1;
/// RET has one byte for all three stacks.
inline constexpr unsigned result_bits = 2;
inline constexpr unsigned max_results = (1U << result_bits) - 1;

constexpr std::uint64_t pack(const Depths& depths, unsigned bits = depth_bits) {
    return depths[0] | depths[1] << bits | depths[2] << 2 * bits;
}

constexpr Depths unpack(std::uint64_t packed, unsigned bits = depth_bits) {
    const auto low = static_cast<unsigned>(packed);
    const unsigned mask = (1U << bits) - 1;
    return {low & mask, low >> bits & mask, low >> 2 * bits & mask};
}

/// The widest transfer, which is also the unit of frames and of instruction fetch.
inline constexpr Word line_bytes = 8;

constexpr std::uint64_t whole_lines(std::uint64_t bytes) {
    return (bytes + line_bytes - 1) / line_bytes * line_bytes;
}

/// The cells at the start of every frame.
namespace frame {
inline constexpr Word links = 0;   ///< the return address, then the caller's frame
inline constexpr Word windows = 8; ///< what the caller had on its register stacks
inline constexpr Word static_link = 16;
inline constexpr Word first_local = 20;
inline constexpr Word max_bytes = 65'536;
} // namespace frame

/// The line that starts a procedure, and that a call checks.
struct Header {
    static constexpr std::uint8_t mark = 0xFF;

    Depths arguments{};
    Depths need{};
    Word frame_bytes = 0;

    static constexpr bool is_header(std::uint64_t line) { return (line & 0xFF) == mark; }

    static constexpr Header from(std::uint64_t line) {
        return {unpack(line >> 8), unpack(line >> (8 + packed_bits)),
                static_cast<Word>(line >> (8 + 2 * packed_bits)) * line_bytes};
    }

    [[nodiscard]] constexpr std::uint64_t line() const {
        return mark | pack(arguments) << 8 | pack(need) << (8 + packed_bits) |
               whole_lines(frame_bytes) / line_bytes << (8 + 2 * packed_bits);
    }
};

/// What the bytes after an opcode hold. All are little-endian.
enum class Field : std::uint8_t {
    none,
    byte,
    signed_byte,
    offset,
    word,
    address,
    real,
    int_register,
    real_register,
    address_register,
    results,
};

constexpr unsigned bytes_of(Field field) {
    switch (field) {
    case Field::none:
        return 0;
    case Field::offset:
        return 2;
    case Field::address:
        return 3;
    case Field::word:
        return 4;
    case Field::real:
        return 8;
    default:
        return 1;
    }
}

/// How to take a field out of some bytes with no branch, which the host would often mispredict.
struct FieldMask {
    std::uint64_t bits;
    std::uint64_t sign;

    constexpr explicit FieldMask(Field field)
        : bits{field == Field::none ? 0 : ~std::uint64_t{0} >> (64 - 8 * bytes_of(field))},
          sign{field == Field::signed_byte || field == Field::word ? bits / 2 + 1 : 0} {}

    [[nodiscard]] constexpr std::int64_t value_in(std::uint64_t bytes) const {
        return static_cast<std::int64_t>(((bytes & bits) ^ sign) - sign);
    }
};

/// The value of a field that lies in the low bytes.
constexpr std::int64_t extract(Field field, std::uint64_t bytes) {
    return FieldMask{field}.value_in(bytes);
}

/// IN and OUT go to this device register.
inline constexpr Word console_address = 0xFFFF'FF00;

} // namespace callsim::samson
