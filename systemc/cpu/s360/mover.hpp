#pragma once

#include "callsim/cpu/s360/isa/instructions.hpp"
#include "callsim/sim/probe.hpp"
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

/// The byte-wide path between a word of the source field and a word of the result field. Result
/// bytes are forwarded to the source word, so overlapping fields act as if moved byte by byte.
class Mover : public sc_core::sc_module {
public:
    /// Result bytes that lie side by side in one word.
    struct Pending {
        Word address;
        unsigned size;
        Word word;
    };

    Word result = 0;

    explicit Mover(const sc_core::sc_module_name& name) : sc_module{name} {}

    void clear() {
        source_address_ = nowhere;
        changed_ = 0;
    }

    [[nodiscard]] bool holds_source(Word address) const {
        return word_address(address) == source_address_;
    }
    [[nodiscard]] Byte source_byte(Word address) const { return byte_of(source_, address); }

    void load_source(Word address, Word word) {
        source_address_ = word_address(address);
        source_ = word;
        forward();
    }

    void put(Word address, unsigned byte) {
        result_address_ = word_address(address);
        result = with_byte(result, address, byte);
        changed_ = with_byte(changed_, address, 0xFF);
        forward();
    }

    Pending take_pending() {
        const Pending pending{result_address_ + std::countl_zero(changed_) / 8U,
                              std::popcount(changed_) / 8U, result};
        changed_ = 0;
        return pending;
    }

    void show(Cycles now) {
        source_probe_.set(now, source_);
        result_probe_.set(now, result);
    }

private:
    static constexpr Word nowhere = ~Word{0};

    void forward() {
        if (source_address_ == result_address_) {
            source_ = (source_ & ~changed_) | (result & changed_);
        }
    }

    Word source_address_ = nowhere;
    Word source_ = 0;
    Word result_address_ = 0;
    Word changed_ = 0; ///< a mask of the result's bits that are yet to be stored
    ResetState state_{source_address_, changed_};

    Probe source_probe_{"source", 32, "The word that the mover takes bytes from"};
    Probe result_probe_{"result", 32, "The word that it puts bytes into"};
};

} // namespace callsim::s360
