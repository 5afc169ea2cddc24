#pragma once

#include "callsim/cpu/s360/datapath.hpp"
#include "callsim/cpu/s360/decimal_unit.hpp"
#include "callsim/cpu/s360/micro_places.hpp"

// What each order does. These functions are written for any order. The compiled routines inline
// them with their orders as constants, so the compiler drops all that a given order does not do.

namespace callsim::s360 {

[[noreturn, gnu::cold]] void raise_fault(const Datapath& d, micro::Fault fault);

[[gnu::always_inline]] inline Word shifted(Datapath& d, micro::Function function, Word a, Word b) {
    using Register = Datapath::Register;
    switch (function) {
    case micro::Function::left_1:
        d.working.write(Register::q, a >> 31);
        return a << 1 | (b & 1);
    case micro::Function::left_4:
        d.working.write(Register::f, a >> 28);
        return a << 4 | (b & 15);
    case micro::Function::right_1:
        d.working.write(Register::q, a);
        d.working.write(Register::f, a << 3 | d.working[Register::f] >> 1);
        return b << 31 | a >> 1;
    default:
        d.working.write(Register::f, a);
        return b << 28 | a >> 4;
    }
}

inline Word divided(Datapath& d, Word remainder, Word divisor) {
    const Word digit = d.working[Datapath::Register::f];
    const Word doubled = remainder << 1 | digit >> 3;
    const Word result =
        is_negative(remainder) ? d.alu.sum(doubled, divisor) : d.alu.difference(doubled, divisor);
    d.working.write(Datapath::Register::f, digit << 1 | (is_negative(result) ? 0 : 1));
    return result;
}

inline void load_new_psw(Datapath& d, Word left, Word right) {
    d.psw.load(Double{left} << 32 | right);
    d.must_refetch = true;
    if (d.psw.is_waiting() && !d.is_open_to_external()) {
        d.stop = Stop{Stop::Reason::halt, d.instruction_address};
    }
}

[[gnu::always_inline]] inline void start_storage(Datapath& d, micro::Function function,
                                                 Word address) {
    d.sar = address & address_mask;
    switch (function) {
    case micro::Function::read:
        return d.begin_read();
    case micro::Function::fetch:
        return d.begin_fetch();
    case micro::Function::read_locked:
        return d.begin_locked_read();
    case micro::Function::rewrite:
        return d.rewrite();
    default:
        return d.begin_write(function == micro::Function::write);
    }
}

/// The function's result; the last of them act on the datapath instead.
[[gnu::always_inline]] inline Word compute(Datapath& d, micro::Function function, Word a, Word b) {
    using enum micro::Function;
    using Register = Datapath::Register;
    switch (function) {
    case add:
        return d.alu.sum(a, b);
    case subtract:
        return d.alu.difference(a, b);
    case subtract_with_borrow:
        return d.alu.difference(a, b, d.alu.carries());
    case add_if_md:
        return d.alu.sum(a, b & (0 - (d.working[Register::md] & 1)));
    case divide_bit:
        return divided(d, a, b);
    case double_decimal:
        return d.alu.double_decimal(a, b);
    case plus:
        return a + b;
    case offset:
        return (a + b) & address_mask;
    case next_word:
        return word_address(a + 4);
    case previous_word:
        return (word_address(a) - 1) & address_mask;
    case invert:
        return ~a;
    case give_sign:
        return is_negative(b) ? 0 - a : a;
    case extend:
        return static_cast<Word>(static_cast<std::int16_t>(a));
    case correct:
        return Alu::correct_halving(a);
    case halve:
        return Alu::correct_halving(shifted(d, right_1, a, 0));
    case left_1:
    case left_4:
    case right_1:
    case right_4:
        return shifted(d, function, a, b);
    case bit_and:
        return a & b;
    case bit_or:
        return a | b;
    case bit_xor:
        return a ^ b;
    case and_not:
        return a & ~b;
    case or_not:
        return a | ~b;
    case logic:
        return combine(logic_of(d.working.opcode()), a, b);
    case join:
        return a << 4 | b;
    case append:
        return a << 1 | b;
    case sign:
        return sign_condition(a);
    case order:
        return d.alu.order(a);
    case logical_order:
        return a == 0 ? 0 : d.alu.carries() ? 2 : 1;
    case carry_and_zero:
        return (d.alu.carries() ? 2 : 0) + (a != 0 ? 1 : 0);
    case nonzero:
        return a != 0 ? 1 : 0;
    case positive:
        return a != 0 ? 2 : 0;
    case all_ones:
        return a == 0 ? 3 : 1;
    case splice: {
        const Word from_mb_on = ~Word{0} >> 8 * (d.working[Register::mb] & 3);
        return (a & ~from_mb_on) | (b & from_mb_on);
    }
    case advance:
        d.psw.length_code = length_of(d.working.opcode()) / 2;
        return a + 2 * d.psw.length_code;
    case take_source:
        d.take_source(a);
        break;
    case resume:
        load_new_psw(d, a, b);
        break;
    case decimal:
        work_out_decimal(d);
        break;
    case read:
    case fetch:
    case write:
    case write_psw:
    case read_locked:
    case rewrite:
        start_storage(d, function, a);
        break;
    case move:
        break;
    }
    return a;
}

/// What went into a unit and came out of it.
struct Moved {
    Word a = 0;
    Word b = 0;
    Word result = 0;
    bool has_acted = true;
};

/// Steps the counters after a byte of a stream.
inline void pass_byte(Datapath& d, Word byte) {
    using Register = Datapath::Register;
    d.working.write(Register::lb, d.working[Register::lb] + 1);
    d.working.write(Register::mb, d.working[Register::mb] + 1);
    d.working.write(Register::g, d.working[Register::g] - 1);
    d.working.write(Register::s1, d.working[Register::s1] | (byte != 0 ? 1 : 0));
}

/// Carries out a transfer, given the values of its operands. `parts` has the action's own
/// compute(), and a put() that writes its target.
template <typename Parts>
[[gnu::always_inline]] inline Moved transfer(Datapath& d, const micro::Action& action, Word a,
                                             Word b, const Parts& parts) {
    if (action.streams && !is_byte_ready(d)) {
        return {.has_acted = false};
    }
    Word result = parts.compute(d, a, b);
    if (action.unit == micro::Unit::adder || action.unit == micro::Unit::shifter) {
        d.alu.output = result;
    } else if (action.unit == micro::Unit::mover) {
        result &= 0xFF;
        d.mover.output = result;
    }
    parts.put(d, result);
    if (action.streams) {
        pass_byte(d, result);
    }
    return {a, b, result};
}

constexpr bool passes(const micro::Test& test, Word value) {
    return ((value & test.mask) == test.value) == test.is_equal;
}

/// Carries out a test's order, given whether its condition holds. True if it branches.
[[gnu::always_inline]] inline bool steer(Datapath& d, const micro::Action& action, bool holds) {
    if (action.unit == (holds ? micro::Unit::trap : micro::Unit::require)) [[unlikely]] {
        raise_fault(d, action.fault);
    }
    return action.unit == micro::Unit::branch && holds;
}

} // namespace callsim::s360
