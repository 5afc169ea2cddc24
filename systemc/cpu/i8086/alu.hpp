#pragma once

#include "callsim/cpu/i8086/isa/architecture.hpp"
#include "callsim/cpu/i8086/micro_step.hpp"
#include "callsim/sim/probe.hpp"
#include "callsim/sim/reset_state.hpp"

namespace callsim::i8086 {

/// Works on bytes or words, and keeps the flags, the undefined ones as the chip leaves them.
class Alu : public sc_core::sc_module {
public:
    Alu(const sc_core::sc_module_name& name, Word& flags) : sc_module{name}, flags_{flags} {}

    void set_width(bool is_word) {
        mask_ = is_word ? 0xFFFF : 0xFF;
        top_ = is_word ? 0x8000 : 0x80;
    }

    Word operate(micro::Function function, Word a, Word b);

    /// The carry between the steps of a multiplication or a division.
    [[nodiscard]] bool link() const { return link_; }
    [[nodiscard]] bool is_negative(unsigned value) const { return (value & top_) != 0; }
    /// The condition that a Jcc opcode's low four bits name.
    [[nodiscard]] bool holds(unsigned condition) const;

    void show(Cycles now, Word a, Word b, Word result);

private:
    unsigned compute(micro::Function function, unsigned a, unsigned b);
    unsigned add(unsigned a, unsigned b, bool carry);
    unsigned subtract(unsigned a, unsigned b, bool borrow);
    unsigned logic(unsigned result);
    unsigned shift(micro::Function function, unsigned a);
    unsigned decimal_adjust(unsigned al, bool subtracts);
    unsigned ascii_adjust(unsigned ax, bool subtracts);
    unsigned through_link(micro::Function function, unsigned a, unsigned b);
    unsigned change_flags(micro::Function function, unsigned a, unsigned b);
    unsigned set_flags(unsigned result, bool carry, unsigned half_carries, unsigned overflows);

    [[nodiscard]] bool is_set(Word bit) const { return (flags_ & bit) != 0; }
    void set(Word bits, bool value) { flags_ = value ? flags_ | bits : flags_ & ~bits; }

    Word& flags_;
    unsigned mask_ = 0xFFFF;
    unsigned top_ = 0x8000;
    bool link_ = false;
    ResetState state_{link_};

    Probe a_probe_{"a", 16, "The ALU's first operand"};
    Probe b_probe_{"b", 16, "The ALU's second operand"};
    Probe result_probe_{"result", 16, "The ALU's result"};
    Probe link_probe_{"link", 1, "The carry between the steps of a multiplication or a division"};
};

} // namespace callsim::i8086
