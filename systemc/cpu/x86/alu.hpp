#pragma once

#include "callsim/cpu/x86/register_file.hpp"

#include <optional>

namespace callsim::x86 {

/// A value of twice the operand size, as in EDX:EAX.
struct Pair {
    Word low;
    Word high;
};

/// The adder, shifter, multiplier and divider. Operands come masked to their size. A flag that
/// the architecture leaves undefined gets some fixed function of them.
class Alu : public sc_core::sc_module {
public:
    Alu(const sc_core::sc_module_name& name, Flags& flags) : sc_module{name}, flags_{flags} {}

    [[gnu::always_inline]] Word add(Word a, Word b, bool carry, unsigned size) {
        const Word sum = (a + b + Word{carry}) & mask_of(size);
        flags_.carry = (((a & b) | ((a | b) & ~sum)) & sign_of(size)) != 0;
        flags_.overflow = ((a ^ sum) & (b ^ sum) & sign_of(size)) != 0;
        flags_.adjust = ((a ^ b ^ sum) & 0x10) != 0;
        return classify(a, b, sum, size);
    }

    [[gnu::always_inline]] Word subtract(Word a, Word b, bool borrow, unsigned size) {
        const Word rest = (a - b - Word{borrow}) & mask_of(size);
        flags_.carry = (((~a & b) | ((~a | b) & rest)) & sign_of(size)) != 0;
        flags_.overflow = ((a ^ b) & (a ^ rest) & sign_of(size)) != 0;
        flags_.adjust = ((a ^ b ^ rest) & 0x10) != 0;
        return classify(a, b, rest, size);
    }

    /// Sets the flags for the result of a bitwise operation.
    [[gnu::always_inline]] Word logic(Word a, Word b, Word result, unsigned size) {
        flags_.carry = flags_.overflow = flags_.adjust = false;
        return classify(a, b, result & mask_of(size), size);
    }

    /// A result that leaves the flags alone.
    Word pass(Word a, Word b, Word result) {
        a_ = a;
        b_ = b;
        return result_ = result;
    }

    /// SHL to RCR. The count is already cut to five or six bits.
    Word shift(Op op, Word value, unsigned count, unsigned size);
    Word shift_double(Op op, Word value, Word fill, unsigned count, unsigned size);
    Pair multiply(Word a, Word b, bool is_signed, unsigned size);
    /// The quotient and the remainder; nothing if the quotient does not fit.
    std::optional<Pair> divide(Pair dividend, Word divisor, bool is_signed, unsigned size);

    void show(Cycles now);

private:
    [[gnu::always_inline]] Word classify(Word a, Word b, Word result, unsigned size) {
        flags_.zero = result == 0;
        flags_.sign = (result & sign_of(size)) != 0;
        flags_.parity = __builtin_parity(result & 0xFF) == 0;
        return pass(a, b, result);
    }
    Word rotate(Op op, Word value, unsigned count, unsigned size);

    Flags& flags_;
    Word a_ = 0;
    Word b_ = 0;
    Word result_ = 0;
    Probe a_probe_{"a", 64, "The ALU's first operand"};
    Probe b_probe_{"b", 64, "The ALU's second operand"};
    Probe result_probe_{"result", 64, "The ALU's result"};
};

} // namespace callsim::x86
