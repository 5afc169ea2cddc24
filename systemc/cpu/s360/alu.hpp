#pragma once

#include "callsim/cpu/s360/held_probe.hpp"
#include "callsim/cpu/s360/isa/instructions.hpp"
#include "callsim/sim/reset_state.hpp"

#include <utility>

namespace callsim::s360 {

constexpr bool is_negative(Word value) {
    return value >> 31 != 0;
}

/// The condition code of a signed result.
constexpr unsigned sign_condition(Word value) {
    return value == 0 ? 0 : is_negative(value) ? 1 : 2;
}

template <typename Number>
constexpr unsigned order_condition(Number left, Number right) {
    return left == right ? 0 : left < right ? 1 : 2;
}

/// The 32-bit adder, and the shifter behind it.
class Alu : public sc_core::sc_module {
public:
    Word output = 0;

    explicit Alu(const sc_core::sc_module_name& name) : sc_module{name} {}

    // Of the latest addition or subtraction.
    [[nodiscard]] bool carries() const { return carries_; }
    [[nodiscard]] bool overflows() const { return overflows_; }

    Word sum(Word augend, Word addend, bool carry = false) {
        const Double wide = Double{augend} + addend + (carry ? 1 : 0);
        const auto narrow = static_cast<Word>(wide);
        carries_ = wide >> 32 != 0;
        overflows_ = is_negative((augend ^ narrow) & (addend ^ narrow));
        return narrow;
    }
    Word difference(Word minuend, Word subtrahend, bool carry = true) {
        return sum(minuend, ~subtrahend, carry);
    }

    /// Twice eight decimal digits, and a bit.
    Word double_decimal(Word digits, Word bit) {
        const Word fives_and_above = (digits + 3 * each_digit) >> 3 & each_digit;
        const Word adjusted = digits + 3 * fives_and_above;
        return sum(adjusted, adjusted, bit != 0);
    }
    /// A bit that was shifted right into a decimal digit counts 5, and not 8.
    static constexpr Word correct_halving(Word digits) {
        return digits - 3 * (digits >> 3 & each_digit);
    }
    /// 8 in each digit that is above 9.
    static constexpr Word bad_digits(Word digits) {
        return digits & (digits << 1 | digits << 2) & 8 * each_digit;
    }

    /// The condition code of a signed comparison, from its subtraction's result.
    [[nodiscard]] unsigned order(Word value) const {
        return value == 0 ? 0 : is_negative(value) != overflows_ ? 1 : 2;
    }

    void show_idle(Cycles now) { operation_probe_.set(now, std::string_view{}); }
    /// The operation is empty in a cycle that has none.
    void show_operation(Cycles now, std::string_view operation, Word first, Word second) {
        left_probe_.set(now, first);
        right_probe_.set(now, second);
        operation_probe_.set(now, operation);
        result_probe_.set(now, output);
        carry_probe_.set(now, carries_);
    }

    // The rest is for routines that are written in C++, which pass operands in two latches.

    Word left = 0;
    Word right = 0;

    [[nodiscard]] Word result() const { return output; }

    Word add(bool carry = false) { return put("add", sum(left, right, carry)); }
    Word subtract(bool carry = true) { return put("subtract", difference(left, right, carry)); }
    Word pass() { return put("pass", right); }

    // These load the latches too.
    Word add(Word augend, Word addend, bool carry = false) {
        left = augend;
        right = addend;
        return add(carry);
    }
    Word subtract(Word minuend, Word subtrahend, bool carry = true) {
        left = minuend;
        right = subtrahend;
        return subtract(carry);
    }

    /// Shifts by 1 or 4 places. The places left empty are filled from the neighbouring word.
    Word shift_left(Word value, Word lower, unsigned places) {
        left = value;
        right = lower;
        return put("shift left", value << places | lower >> (32 - places));
    }
    Word shift_right(Word upper, Word value, unsigned places) {
        left = upper;
        right = value;
        return put("shift right", upper << (32 - places) | value >> places);
    }

    /// Latches the outcome of one of the adder's decimal modes.
    Word put(const char* operation, Word value) {
        operation_ = operation;
        return output = value;
    }

    /// Returns what the ALU did in this step, or null.
    const char* show(Cycles now) {
        show_operation(now, operation_ != nullptr ? operation_ : "", left, right);
        return std::exchange(operation_, nullptr);
    }

private:
    static constexpr Word each_digit = 0x1111'1111;

    const char* operation_ = nullptr;
    bool carries_ = false;
    bool overflows_ = false;
    ResetState state_{output, carries_, overflows_};

    Probe operation_probe_{"operation", Probe::text, "What the adder does"};
    HeldProbe left_probe_{"left", 32, "Its left operand"};
    HeldProbe right_probe_{"right", 32, "Its right operand"};
    HeldProbe result_probe_{"result", 32, "Its result"};
    HeldProbe carry_probe_{"carry", 1, "The carry out of its latest addition or subtraction"};
};

} // namespace callsim::s360
