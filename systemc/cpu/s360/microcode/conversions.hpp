#pragma once

#include "callsim/cpu/s360/micro_step.hpp"

/// CVD doubles a decimal number and CVB halves one, once for each bit. S0 keeps the sign.
namespace callsim::s360::micro {

// clang-format off

// G1 gives out a byte of the binary number, and takes in the carries out of the decimal one in L.
inline constexpr Step double_and_add{
    adder(Function::double_decimal, l, l, g1.bits(7, 1)), set(g1, Function::append, g1, carry), down(g2)};

// R is moved left to its first digit, or to its first bit if it has eight digits. G2 counts its
// bits. The carries are the digits above the eighth; where they may pass 9 they are converted too.
inline constexpr Step convert_to_decimal[] = {
    {at_doubleword, move(r, r1), pass(l, 0), move(s0, r.bits(31, 1)), move(g1, 8), move(g2, 0),
        when(nonzero(s0), "negate"), when(zero(r.high_digit()), "skip"), go("count")},
    {"negate", subtract(r, 0, r), when(nonzero(r.high_digit()), "count")},
    {"skip", shift(Function::left_4, r), down(g1), when(zero(g1), "sign"), when(zero(r.high_digit()), "skip")},
    {"count", set(g2, Function::plus, g2, 4), down(g1), when(nonzero(g1), "count")},
    {move_byte(md, g2.bits(2, 4)), when(differs(md, 8), "first byte"), when(negative(r), "first byte")},
    {"skip a bit", shift(Function::left_1, r)},
    {down(g2)},
    {move_byte(s1, r.bits(31, 1)), when(zero(s1), "skip a bit")},
    {"first byte", move_byte(g1, r.byte(0)), move(lb, 1), move(j, 0), go("bit")},
    {"byte", move_byte(g1, r[lb]), up(lb)},
    {"bit", double_and_add, up(j), when(nonzero(g2) && any(j, 7), "bit"), when(nonzero(g2), "byte"),
        when(differs(md, 8), "sign")},
    {move(w0, l)},
    {pass(l, 0)},
    {move(g2, 8)},
    {"carries", double_and_add, when(nonzero(g2), "carries")},
    {move_byte(g1, l.byte(3))},
    {move(l, w0)},
    {"sign", shift(Function::left_4, l)},
    {on(Unit::shifter, Function::left_4, m, g1, f)},
    {move_byte(l.low_digit(), sign_code)},
    {offset(sar, h, 4), move(sdr, l), write(sar)},
    {wait},
    {store_m},
    {wait, aim}};

inline constexpr Step keep_bit{move_byte(work_bit, q), up(g1)};

// The digits are in L and R, and the bits go to W0 and W1. While L has any, a halving takes four
// steps.
inline constexpr Step convert_to_binary[] = {
    {at_doubleword, pass(w0, 0)},
    {read(h)},
    {move(l, sdr)},
    {offset(h, h, 4)},
    {pass(w1, 0)},
    {read(h)},
    {move(r, sdr), trap_if(none(r.bad_digits(), 8), Fault::sign),
        trap_if(any(r.bad_digits(), ~Word{15}), Fault::digit), trap_if(nonzero(l.bad_digits()), Fault::digit)},
    {move_byte(s0, r.low_digit().as(View::minus))},
    {shift(Function::right_4, l)},
    {shift(Function::right_4, r, f)},
    {move(g1, 0), when(zero(l), "one word")},
    {"two words", shift(Function::right_1, l)},
    {shift(Function::right_1, r, q), keep_bit},
    {adder(Function::correct, l, l)},
    {adder(Function::correct, r, r), when(nonzero(l), "two words")},
    {"one word", adder(Function::halve, r, r), keep_bit, when(nonzero(r), "one word"), when(any(g1, 3), "one word")},
    {move(m, w0), aim},
    {move(l, w1), when(nonzero(s0), "negative")},
    {add(nowhere, m, sign_bit)},
    {add(l, l, carry), go("store")},
    {"negative", add(nowhere, m, ~sign_bit)},
    {add(l, l, carry)},
    {subtract(m, 0, m)},
    {"store", pass(r1, m), trap_if(nonzero(l), Fault::conversion)}};

// clang-format on

} // namespace callsim::s360::micro
