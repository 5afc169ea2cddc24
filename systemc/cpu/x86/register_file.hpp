#pragma once

#include "callsim/cpu/x86/isa/instruction.hpp"
#include "callsim/sim/probe.hpp"
#include "callsim/sim/reset_state.hpp"

#include <deque>
#include <span>

namespace callsim::x86 {

/// EFLAGS, as far as a user program can change it.
struct Flags {
    bool carry = false;
    bool parity = false;
    bool adjust = false;
    bool zero = false;
    bool sign = false;
    bool overflow = false;
    bool direction = false;
    bool identification = false; ///< a program changes it to learn that there is CPUID

    [[nodiscard]] Word word() const;
    static Flags from(Word word);

    /// A condition is numbered as in Jcc.
    [[nodiscard]] bool satisfy(unsigned condition) const {
        return passes(condition / 2) != (condition % 2 != 0);
    }

private:
    [[nodiscard]] bool passes(unsigned test) const {
        switch (test) {
        case 0:
            return overflow;
        case 1:
            return carry;
        case 2:
            return zero;
        case 3:
            return carry || zero;
        case 4:
            return sign;
        case 5:
            return parity;
        case 6:
            return sign != overflow;
        default:
            return sign != overflow || zero;
        }
    }
};

/// The general registers, the instruction pointer and the flags.
class RegisterFile : public sc_core::sc_module {
public:
    Word ip = 0; ///< of the next instruction to execute
    Flags flags;

    RegisterFile(const sc_core::sc_module_name& name, Mode mode);

    /// The general registers, then the instruction pointer, then the flags.
    [[nodiscard]] std::span<const std::string_view> names() const { return names_; }
    [[nodiscard]] std::size_t ip_index() const { return names_.size() - 2; }
    [[nodiscard]] Word named(std::size_t index) const;

    /// `no_register` reads as 0.
    [[nodiscard]] Word operator[](unsigned number) const { return values_[number]; }
    [[nodiscard]] Word read(unsigned number, unsigned size) const {
        return values_[number] & mask_of(size);
    }

    /// Four bytes clear the upper half; fewer leave the rest as it is.
    [[gnu::always_inline]] void write(unsigned number, unsigned size, Word value) {
        const Word mask = mask_of(size);
        values_[number] = (size >= 4 ? 0 : values_[number] & ~mask) | (value & mask);
    }

    [[nodiscard]] Word read_high_byte(unsigned number) const { return values_[number] >> 8 & 0xFF; }
    void write_high_byte(unsigned number, Word value) {
        values_[number] = (values_[number] & ~Word{0xFF00}) | (value & 0xFF) << 8;
    }

    /// Brings the probes up to date, and says what has changed if asked to.
    std::string show(Cycles now, bool describes);

private:
    std::array<Word, thread_descriptor + 1> values_{};
    ResetState state_{ip, flags, values_};
    std::span<const std::string_view> names_;
    std::vector<Word> shown_;
    std::deque<Probe> probes_;
};

} // namespace callsim::x86
