#pragma once

#include "callsim/cpu/samson/isa/formats.hpp"
#include "callsim/sim/probe.hpp"

#include <string>

namespace callsim::samson {

/// The 32-bit unit, which works on integers and on addresses.
class Alu : public sc_core::sc_module {
public:
    enum class Function {
        add,
        subtract,
        multiply,
        divide,
        modulo,
        add_wrapping,
        subtract_wrapping,
        multiply_wrapping,
        bit_and,
        bit_or,
        bit_xor,
        bit_clear,
        shift_left,
        shift_right,
        equal,
        unequal,
        less,
        less_or_equal,
        greater,
        greater_or_equal,
        order, ///< -1, 0 or 1, without sign
    };

    explicit Alu(const sc_core::sc_module_name& name) : sc_module{name} {}

    /// The multiplier takes eight bits a cycle, and the divider makes two.
    static constexpr Cycles cycles_of(Function function) {
        if (function == Function::multiply || function == Function::multiply_wrapping) {
            return 32 / 8;
        }
        return function == Function::divide || function == Function::modulo ? 32 / 2 : 1;
    }

    /// Throws Fault for an overflow or a division by zero.
    [[gnu::always_inline]] Word operate(Function function, Word a, Word b) {
        a_ = a;
        b_ = b;
        is_fresh_ = true;
        return result_ = evaluate(function, a, b);
    }
    Word add(Word a, Word b) { return operate(Function::add_wrapping, a, b); }

    /// Brings the probes up to date, and returns the operation since the last call, if any.
    std::string show(Cycles now);
    /// The same without the text; false if there was no operation.
    bool show_probes(Cycles now);

private:
    [[gnu::always_inline]] Word evaluate(Function function, Word a, Word b) const {
        const std::int64_t x = static_cast<std::int32_t>(a);
        const std::int64_t y = static_cast<std::int32_t>(b);
        switch (function) {
        case Function::add:
            return checked(x + y, "+");
        case Function::subtract:
            return checked(x - y, "-");
        case Function::multiply:
            return checked(x * y, "*");
        case Function::divide:
            return checked(x / divisor(y, false), "div");
        case Function::modulo:
            return static_cast<Word>((x % divisor(y, true) + y) % y);
        case Function::add_wrapping:
            return a + b;
        case Function::subtract_wrapping:
            return a - b;
        case Function::multiply_wrapping:
            return a * b;
        case Function::bit_and:
            return a & b;
        case Function::bit_or:
            return a | b;
        case Function::bit_xor:
            return a ^ b;
        case Function::bit_clear:
            return a & ~b;
        case Function::shift_left:
            return b < 32 ? a << b : 0;
        case Function::shift_right:
            return b < 32 ? a >> b : 0;
        case Function::equal:
            return x == y;
        case Function::unequal:
            return x != y;
        case Function::less:
            return x < y;
        case Function::less_or_equal:
            return x <= y;
        case Function::greater:
            return x > y;
        case Function::greater_or_equal:
            return x >= y;
        case Function::order:
            return (a > b) - (a < b);
        }
        return 0;
    }

    Word checked(std::int64_t exact, const char* operation) const {
        if (exact != static_cast<std::int32_t>(exact)) [[unlikely]] {
            overflow(operation);
        }
        return static_cast<Word>(exact);
    }
    [[noreturn]] void overflow(const char* operation) const;
    static std::int64_t divisor(std::int64_t value, bool must_be_positive);

    Word a_ = 0;
    Word b_ = 0;
    Word result_ = 0;
    bool is_fresh_ = false;

    Probe a_probe_{"a", 32, "The ALU's first operand"};
    Probe b_probe_{"b", 32, "The ALU's second operand"};
    Probe result_probe_{"result", 32, "The ALU's result"};
};

} // namespace callsim::samson
