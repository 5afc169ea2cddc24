#pragma once

#include "callsim/cpu/s360/micro_step.hpp"

/// Multiplication and division work on magnitudes. The first bit of H keeps the sign of the product
/// or the quotient.
namespace callsim::s360::micro {

// clang-format off

// R is the multiplicand, and M the multiplier, which the product's low word displaces. L is its
// high word. W0 has a copy of the multiplier, in case the two change places.

inline constexpr Order keep_multiplier = pass(w0, m);
inline constexpr Step product_sign{
    mover(Function::bit_xor, h.byte(0), r.byte(0), m.byte(0)),
    when(negative(r), "negate multiplicand"), when(negative(m), "negate multiplier"), go("multiply")};

inline constexpr Step multiply_register[] = {
    {even_r1, pass(l, 0)},
    {move(r, r2)},
    {move(m, r1_odd)},
    {keep_multiplier, product_sign}};

inline constexpr Step multiply_word[] = {
    {even_r1, at_word, read(h), move(r, r1_odd), pass(l, 0)},
    {move(m, sdr)},
    {keep_multiplier, product_sign}};

inline constexpr Step multiply_halfword[] = {
    {move(m, r1)},
    {pass(l, 0)},
    {keep_multiplier},
    {product_sign}};

inline constexpr Step negate_multiplicand[] = {
    {subtract(r, 0, r), when(negative(m), "negate multiplier"), go("multiply")}};
inline constexpr Step negate_multiplier[] = {{subtract(m, 0, m), move(w0, sum), go("multiply")}};

inline constexpr Step add_and_shift{
    adder(Function::add_if_md, nowhere, l, r), on(Unit::shifter, Function::right_1, l, sum, carry)};
inline constexpr Order next_bit = move(md, md.bits(1, 3));

// The smaller operand becomes the multiplier. A digit of it takes four additions and a shift; a
// zero takes only two shifts.
inline constexpr Step multiply[] = {
    {subtract(nowhere, r, m), move(md, m.low_digit()), move(g1, 8),
        when(nonzero(carry) && zero(md), "zero"), when(nonzero(carry), "digit")},
    {pass(m, r), move(r, w0), move(md, sum.low_digit()), when(nonzero(md), "digit")},
    {"zero", shift(Function::right_4, l), go("low word")},
    {"digit", add_and_shift, next_bit},
    {add_and_shift, next_bit},
    {add_and_shift, next_bit},
    {add_and_shift},
    {"low word", shift(Function::right_4, m, f), move(md, sum.low_digit()), down(g1),
        when(nonzero(g1) && zero(md), "zero"), when(nonzero(g1), "digit"),
        when(is_opcode("MH"), "halfword"), when(negative(h), "negative")},
    {aim},
    {move(r1, l)},
    {pass(r1_odd, m), go(exit::done)},
    {"negative", subtract(m, 0, m)},
    {adder(Function::invert, l, l)},
    {add(l, l, carry)},
    {move(r1, l)},
    {pass(r1_odd, m), go(exit::late)},
    {"halfword", move_byte(s0, h.bits(31, 1)), when(nonzero(s0), "halfword-")},
    {pass(l, m), go("low word only")},
    {"halfword-", subtract(l, 0, m)},
    {"low word only", pass(r1, l), go(exit::late)}};

// R is the divisor, L the remainder, and M the dividend's low word, which the quotient displaces.
// F gives out a digit of the dividend, bit by bit, and takes in one of the quotient.

inline constexpr Step divide_register[] = {{even_r1, move(g1, 8)}, {move(r, r2)}};
inline constexpr Step divide_word[] = {{even_r1, at_word, read(h), move(g1, 8)}, {move(r, sdr)}};

inline constexpr Order divide_bit = adder(Function::divide_bit, l, l, r);
inline constexpr Order remainder_sign = adder(Function::give_sign, l, l, r1);

// A subtraction that fails is undone by the next step; only the last needs a step for that.
inline constexpr Step divide[] = {
    {move(l, r1)},
    {move(m, r1_odd)},
    {mover(Function::bit_xor, h.byte(0), l.byte(0), r.byte(0)), when(not_negative(l) && negative(r), "divisor"),
        when(not_negative(l), "try")},
    {subtract(m, 0, m)},
    {adder(Function::subtract_with_borrow, l, 0, l), when(not_negative(r), "try")},
    {"divisor", subtract(r, 0, r)},
    {"try", subtract(nowhere, l, r), move_byte(f, m.high_digit()), trap_if(nonzero(carry), Fault::divide)},
    {"digit", divide_bit},
    {divide_bit},
    {divide_bit},
    {divide_bit},
    {shift(Function::left_4, m, f), move_byte(f, sum.high_digit()), down(g1), when(nonzero(g1), "digit"),
        when(not_negative(l) && negative(h), "negative"), when(not_negative(l), "positive")},
    {add(l, l, r), when(negative(h), "negative")},
    {"positive", add(nowhere, m, sign_bit), trap_if(nonzero(carry), Fault::divide)},
    {remainder_sign},
    {aim},
    {move(r1, l)},
    {pass(r1_odd, m), go(exit::done)},
    {"negative", add(nowhere, m, ~sign_bit), trap_if(nonzero(carry), Fault::divide)},
    {remainder_sign},
    {subtract(m, 0, m)},
    {move(r1, l)},
    {pass(r1_odd, m), go(exit::late)}};

// clang-format on

} // namespace callsim::s360::micro
