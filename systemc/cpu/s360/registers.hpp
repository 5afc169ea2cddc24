#pragma once

#include "callsim/cpu/s360/held_probe.hpp"
#include "callsim/cpu/s360/mover.hpp"
#include "callsim/sim/reset_state.hpp"

#include <deque>

namespace callsim::s360 {

/// The sixteen general registers, which are part of local store.
class GeneralRegisters : public sc_core::sc_module {
public:
    static constexpr unsigned count = 16;

    /// What is known of how a register came by its value. It decides causes, never time.
    struct Origin {
        std::uint32_t load_cycles = 0; ///< of the L, LR or LA that set it, until they are claimed
        bool is_link = false;
    };

    std::array<Origin, count> origins{};

    explicit GeneralRegisters(const sc_core::sc_module_name& name);

    Word operator[](unsigned number) const { return values_[number]; }

    void write(unsigned number, Word value) {
        values_[number] = value;
        origins[number] = {};
        unshown_ |= 1U << number;
    }

    void show(Cycles now);
    /// Four lines of four.
    [[nodiscard]] std::string as_text() const;

private:
    std::array<Word, count> values_{};
    unsigned unshown_ = (1U << count) - 1;
    ResetState state_{origins, values_, unshown_};
    std::deque<Probe> probes_;
};

/// The rest of local store, which only the micro-program sees.
class WorkArea : public sc_core::sc_module {
public:
    std::array<Word, 8> words{};

    explicit WorkArea(const sc_core::sc_module_name& name);

    [[nodiscard]] Byte byte(unsigned place) const { return byte_of(words[place / 4], place); }
    void set_byte(unsigned place, unsigned value) {
        words[place / 4] = with_byte(words[place / 4], place, value);
    }

    void show(Cycles now);

private:
    ResetState state_{words};
    std::deque<HeldProbe> probes_;
};

/// The registers around the adder and the mover, the counters, and the instruction register.
class WorkingRegisters : public sc_core::sc_module {
public:
    enum Name : std::uint8_t { l, r, m, h, f, q, g, g1, g2, j, md, lb, mb, s0, s1, op, bd, buffer };

    struct Shape {
        const char* name;
        unsigned bits;
        const char* description;
    };
    static constexpr auto shapes = std::to_array<Shape>({
        {"l", 32, "The working register L"},
        {"r", 32, "The working register R"},
        {"m", 32, "The working register M"},
        {"h", 32, "The working register H, in which an operand's address is formed"},
        {"f", 4, "The four bits that the shifter has moved out"},
        {"q", 1, "The bit that the shifter has moved out"},
        {"g", 9, "Counts the bytes that are left of a field"},
        {"g1", 8, "Counts digits, shifts by 4, or the first operand's bytes"},
        {"g2", 8, "Counts bits, shifts by 1, or the second operand's bytes"},
        {"j", 5, "Addresses local store, or holds a digit"},
        {"md", 4, "The multiplier's digit, another digit, or a count of registers"},
        {"lb", 3, "Picks a byte of the source word"},
        {"mb", 3, "Picks a byte of the result word"},
        {"s0", 1, "A status bit of the micro-program"},
        {"s1", 1, "A status bit of the micro-program"},
        {"op", 16, "The instruction's first halfword"},
        {"bd", 16, "The instruction's base and displacement"},
        {"buffer", 16, "The halfword that is left from the last fetch"},
    });

    explicit WorkingRegisters(const sc_core::sc_module_name& name);

    Word operator[](Name which) const { return values_[which]; }
    [[gnu::always_inline]] void write(Name which, Word value) {
        values_[which] = value & ~Word{0} >> (32 - shapes[which].bits);
    }

    [[nodiscard]] unsigned opcode() const { return values_[op] >> 8; }
    [[nodiscard]] unsigned r1_field() const { return values_[op] >> 4 & 15; }
    /// Also X2, R3 and L2.
    [[nodiscard]] unsigned r2_field() const { return values_[op] & 15; }
    [[nodiscard]] unsigned base_field() const { return values_[bd] >> 12; }

    void show(Cycles now);

private:
    std::array<Word, shapes.size()> values_{};
    ResetState state_{values_};
    std::deque<HeldProbe> probes_;
};

/// The program status word.
class StatusWord : public sc_core::sc_module {
public:
    static constexpr unsigned fixed_overflow_mask = 8;
    static constexpr unsigned decimal_overflow_mask = 4;

    Half control = 0; ///< system mask, key, and the A, M, W and P bits
    Half code = 0;    ///< of the interruption
    unsigned length_code = 0;
    unsigned condition = 0;
    unsigned program_mask = 0;
    Word address = 0; ///< of the next instruction: IAR

    explicit StatusWord(const sc_core::sc_module_name& name) : sc_module{name} {}

    [[nodiscard]] unsigned key() const { return control >> 4 & 15; }
    [[nodiscard]] bool allows_external() const { return (control & 0x100) != 0; }
    [[nodiscard]] bool is_ascii() const { return (control & 8) != 0; }
    [[nodiscard]] bool is_waiting() const { return (control & 2) != 0; }
    [[nodiscard]] bool is_problem_state() const { return (control & 1) != 0; }

    // The codes that decimal results carry.
    [[nodiscard]] unsigned zone() const { return is_ascii() ? 0x50 : 0xF0; }
    [[nodiscard]] unsigned sign(bool is_negative) const {
        return (is_ascii() ? 0xA : 0xC) + (is_negative ? 1 : 0);
    }

    [[nodiscard]] Word left() const { return Word{control} << 16 | code; }
    /// Also the link that BAL leaves.
    [[nodiscard]] Word right() const {
        return length_code << 30 | condition << 28 | program_mask << 24 | address;
    }
    [[nodiscard]] Double value() const { return Double{left()} << 32 | right(); }

    /// The length code is not loaded.
    void load(Double value) {
        set_left(static_cast<Word>(value >> 32));
        set_masks(static_cast<Word>(value));
        address = value & address_mask;
    }
    void set_masks(Word value) {
        condition = value >> 28 & 3;
        program_mask = value >> 24 & 15;
    }
    void set_left(Word value) {
        control = static_cast<Half>(value >> 16);
        code = static_cast<Half>(value);
    }

    void show(Cycles now);

private:
    ResetState state_{control, code, length_code, condition, program_mask, address};
    HeldProbe value_probe_{"value", 64, "The program status word"};
    HeldProbe address_probe_{"address", 24, "The address of the next instruction"};
    HeldProbe condition_probe_{"condition_code", 2, "The condition code"};
};

} // namespace callsim::s360
