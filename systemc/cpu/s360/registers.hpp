#pragma once

#include "callsim/cpu/s360/isa/instructions.hpp"
#include "callsim/sim/probe.hpp"
#include "callsim/sim/reset_state.hpp"

#include <deque>

namespace callsim::s360 {

/// The sixteen general registers.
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
    Word address = 0; ///< of the next instruction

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
        control = static_cast<Half>(value >> 48);
        code = static_cast<Half>(value >> 32);
        set_masks(static_cast<Word>(value));
        address = value & address_mask;
    }
    void set_masks(Word value) {
        condition = value >> 28 & 3;
        program_mask = value >> 24 & 15;
    }

    void show(Cycles now);

private:
    ResetState state_{control, code, length_code, condition, program_mask, address};
    Probe value_probe_{"value", 64, "The program status word"};
    Probe address_probe_{"address", 24, "The address of the next instruction"};
    Probe condition_probe_{"condition_code", 2, "The condition code"};
};

} // namespace callsim::s360
