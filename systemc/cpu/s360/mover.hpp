#pragma once

#include "callsim/cpu/s360/held_probe.hpp"
#include "callsim/cpu/s360/isa/instructions.hpp"
#include "callsim/sim/reset_state.hpp"

#include <bit>

namespace callsim::s360 {

constexpr Word word_address(Word address) {
    return address & address_mask & ~Word{3};
}

/// Where the byte of an address lies in its word.
constexpr unsigned byte_shift(Word address) {
    return 24 - 8 * (address & 3);
}

constexpr Byte byte_of(Word word, Word address) {
    return static_cast<Byte>(word >> byte_shift(address));
}

constexpr Word with_byte(Word word, Word address, unsigned byte) {
    return (word & ~(Word{0xFF} << byte_shift(address))) | (byte & 0xFF) << byte_shift(address);
}

/// What the mover makes of a first and a second operand's byte.
enum class Logic : std::uint8_t { move, numerics, zones, bit_and, bit_or, bit_xor };

constexpr Byte combine(Logic logic, unsigned first, unsigned second) {
    switch (logic) {
    case Logic::numerics:
        return static_cast<Byte>((first & 0xF0) | (second & 0x0F));
    case Logic::zones:
        return static_cast<Byte>((first & 0x0F) | (second & 0xF0));
    case Logic::bit_and:
        return static_cast<Byte>(first & second);
    case Logic::bit_or:
        return static_cast<Byte>(first | second);
    case Logic::bit_xor:
        return static_cast<Byte>(first ^ second);
    default:
        return static_cast<Byte>(second);
    }
}

/// What an opcode's low digit asks for, as in MVN, MVZ, NC, OC and XC.
constexpr Logic logic_of(unsigned opcode) {
    switch (opcode & 15) {
    case 1:
        return Logic::numerics;
    case 3:
        return Logic::zones;
    case 4:
        return Logic::bit_and;
    case 6:
        return Logic::bit_or;
    case 7:
        return Logic::bit_xor;
    default:
        return Logic::move;
    }
}

/// The byte-wide path between registers. It makes its output W of two bytes, U and V.
class Mover : public sc_core::sc_module {
public:
    static constexpr Word no_word = ~Word{0};

    Word output = 0;
    /// Ones in the bytes of a word that have been made, and are yet to be stored.
    Word marks = 0;
    /// The word of storage that the source word stands for. Bytes that are made for the same word
    /// go there too, so overlapping fields act as if they were moved byte by byte.
    Word source_word = no_word;

    explicit Mover(const sc_core::sc_module_name& name) : sc_module{name} {}

    void show_bytes(Cycles now, Word u, Word v) {
        u_probe_.set(now, u & 0xFF);
        v_probe_.set(now, v & 0xFF);
        w_probe_.set(now, output);
        marks_probe_.set(now,
                         (marks >> 28 & 8) | (marks >> 21 & 4) | (marks >> 14 & 2) | (marks & 1));
    }
    void show_words(Cycles now, Word from, Word to) {
        source_probe_.set(now, from);
        result_probe_.set(now, to);
    }

    // The rest is for routines that are written in C++, such as the supervisor's. They have a
    // source word and a result word of their own, where the micro-program has R and M.

    /// Result bytes that lie side by side in one word.
    struct Pending {
        Word address;
        unsigned size;
        Word word;
    };

    Word result = 0;

    void clear() {
        source_word = no_word;
        marks = 0;
    }

    [[nodiscard]] bool holds_source(Word address) const {
        return word_address(address) == source_word;
    }
    [[nodiscard]] Byte source_byte(Word address) const { return byte_of(source_, address); }

    void load_source(Word address, Word word) {
        source_word = word_address(address);
        source_ = word;
        forward();
    }

    void put(Word address, unsigned byte) {
        result_address_ = word_address(address);
        result = with_byte(result, address, byte);
        marks = with_byte(marks, address, 0xFF);
        forward();
    }

    Pending take_pending() {
        const Pending pending{result_address_ + std::countl_zero(marks) / 8U,
                              std::popcount(marks) / 8U, result};
        marks = 0;
        return pending;
    }

    void show(Cycles now) { show_words(now, source_, result); }

private:
    void forward() {
        if (source_word == result_address_) {
            source_ = (source_ & ~marks) | (result & marks);
        }
    }

    Word source_ = 0;
    Word result_address_ = 0;
    ResetState state_{output, marks, source_word};

    HeldProbe u_probe_{"u", 8, "The mover's first byte"};
    HeldProbe v_probe_{"v", 8, "Its second byte"};
    HeldProbe w_probe_{"w", 8, "The byte that it makes of them"};
    HeldProbe marks_probe_{
        "marks", 4, "The bytes that are made and not yet stored; the high bit is the first's"};
    HeldProbe source_probe_{"source", 32, "The word that the mover takes bytes from"};
    HeldProbe result_probe_{"result", 32, "The word that it puts bytes into"};
};

} // namespace callsim::s360
