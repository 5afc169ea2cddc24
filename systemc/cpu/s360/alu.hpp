#pragma once

#include "callsim/cpu/s360/isa/instructions.hpp"
#include "callsim/sim/probe.hpp"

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

/// The 32-bit adder and shifter, with its two input latches, L and R.
class Alu : public sc_core::sc_module {
public:
    Word left = 0;
    Word right = 0;

    explicit Alu(const sc_core::sc_module_name& name) : sc_module{name} {}

    [[nodiscard]] Word result() const { return result_; }
    [[nodiscard]] bool carries() const { return carries_; }
    [[nodiscard]] bool overflows() const { return overflows_; }

    Word add(bool carry = false) { return sum("add", right, carry); }
    Word subtract(bool carry = true) { return sum("subtract", ~right, carry); }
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
        return result_ = value;
    }

    /// Returns what the ALU did in this step, or null.
    const char* show(Cycles now) {
        left_probe_.set(now, left);
        right_probe_.set(now, right);
        result_probe_.set(now, result_);
        operation_probe_.set(now, std::string_view{operation_ != nullptr ? operation_ : ""});
        return std::exchange(operation_, nullptr);
    }

private:
    Word sum(const char* operation, Word addend, bool carry) {
        const Double wide = Double{left} + addend + (carry ? 1 : 0);
        const auto narrow = static_cast<Word>(wide);
        carries_ = wide >> 32 != 0;
        overflows_ = is_negative((left ^ narrow) & (addend ^ narrow));
        return put(operation, narrow);
    }

    const char* operation_ = nullptr;
    Word result_ = 0;
    bool carries_ = false;
    bool overflows_ = false;

    Probe operation_probe_{"operation", Probe::text, "What the adder does"};
    Probe left_probe_{"left", 32, "Its left operand"};
    Probe right_probe_{"right", 32, "Its right operand"};
    Probe result_probe_{"result", 32, "Its result"};
};

} // namespace callsim::s360
