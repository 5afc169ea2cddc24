#pragma once

#include "callsim/cpu/s360/micro_step.hpp"

/// Decimal arithmetic and editing. The reference has no times for these, so they are estimates.
namespace callsim::s360::micro {

// clang-format off

// The operands are gathered in the work area, the first from byte 0 and the second from byte 16.
constexpr auto gather_field(Operand address, Operand length, Word place) {
    const Order take = move_byte(work_byte, r[lb]);
    return std::array<Step, 5>{{
        {require(nonzero(lengths_fit), Fault::decimal_lengths), pass(m, address), move(lb, sum.in_word()),
            set(g1, Function::plus, length, 1), move(j, place)},
        {"word", read(m), next_word(m)},
        {move(r, sdr), move(lb, lb.in_word()), when(equals(g1, 1), "sign")},
        {"digits", take, up(j), up(lb), down(g1), trap_if(nonzero(w.bad_digits()), Fault::digit),
            when(any(lb, 4), "word"), when(differs(g1, 1), "digits")},
        {"sign", take, trap_if(any(w.bad_digits(), 0x80), Fault::digit), trap_if(none(w.bad_digits(), 8), Fault::sign)}}};
}
inline constexpr auto first_decimal = gather_field(h, r1_field, 0);
inline constexpr auto second_decimal = gather_field(l, r2_field, 16);

inline constexpr Step work_out{on(Unit::decimal, Function::decimal, nowhere, nowhere), move(j, 0)};
inline constexpr Step worked_out{when(nonzero(g), "more"), when(is_opcode("CP"), "decimal condition"), go("decimal byte")};

inline constexpr Step decimal_arithmetic[] = {
    {work_out, worked_out},
    {"more", padding, down(g), worked_out}};

// The result has G1 bytes, and a remainder G2 more. SAR keeps the address of the latest.
inline constexpr Step put_decimal{
    move_byte(m[mb].marked(), work_byte), move(sar, h), offset(h, h, 1), up(j), up(mb), down(g1),
    when(nonzero(g1) && any(mb, 3), "decimal byte"), go("decimal word")};

inline constexpr Step zero_and_add[] = {{work_out, put_decimal}};
inline constexpr Step decimal_byte[] = {{put_decimal}};

// Only the opcodes of MP and DP have the bit 4.
inline constexpr Step decimal_word[] = {
    {move(sdr, m), write(sar), when(zero(g1) && zero(g2), "last"), when(zero(g1), "remainder")},
    {wait, go("decimal byte")},
    {"remainder", wait, move(g1, g2), move(g2, 0), go("decimal byte")},
    {"last", wait, aim, when(none(opcode, 4), "decimal condition")}};

inline constexpr Step decimal_condition[] = {
    {move(cc, md), aim, when(zero(s0), exit::done)},
    {move(cc, 3), pass(l, psw_right)},
    {mover(Function::bit_and, nowhere, l.byte(0), 4), trap_if(nonzero(w), Fault::decimal_overflow)}};

// ED and EDMK. The pattern is in M and the source in R; H and L address their bytes. G1 is the
// pattern's byte, W0 the fill byte, MD the digit, and J the half of a source byte that is left,
// which is a minus sign if none is. S0 is significance, and G2 is zero while all digits have been.
// SAR addresses M's word, but for the time in which a digit is got.

inline constexpr Word no_digit = 0xD;
inline constexpr Operand meets_plus = j.low_digit().as(View::plus);
inline constexpr Test selects_digit{g1, 0xFE, 0x20, true};
inline constexpr Step by_digit{
    when(zero(s0) && zero(md), "zero"), when(zero(s0) && is_opcode("EDMK"), "mark"), go("digit")};

constexpr Step put_edited(const Order& making) {
    return {making, offset(h, h, 1), up(mb), down(g),
            when(zero(g), "last"), when(any(mb, 3), "decode"), go("store")};
}

inline constexpr Step edit[] = {
    {read(h), move(lb, 4), move(j, no_digit), move(s0, 0), move(g2, 0)},
    {move(m, sdr), move_byte(w0, sdr[mb])},
    {"decode", move_byte(g1, m[mb]), when(selects_digit && zero(j.bad_digits()), "right digit"),
        when(selects_digit, "left digit"), when(equals(g1, 0x22), "separator"), when(zero(s0), "fill")},
    {put_edited(move_byte(m[mb].marked(), g1))},
    {"separator", move(s0, 0), move(g2, 0), put_edited(move_byte(m[mb].marked(), w0.byte(3)))},
    {"fill", put_edited(move_byte(m[mb].marked(), w0.byte(3)))},
    {"right digit", move_byte(md, j), move(j, no_digit), by_digit},
    {"left digit", move(sar, l), when(none(lb, 4), "take")},
    {read(sar), move(lb, l.in_word())},
    {take_source},
    {"take", move_byte(j, r[lb].low_digit()), move(md, r[lb].high_digit()), offset(l, l, 1), up(lb),
        trap_if(nonzero(md.bad_digits()), Fault::digit), by_digit},
    {"mark", pass(gpr1.address(), h)},
    {"digit", set(s0, Function::and_not, 1, meets_plus), set(g2, Function::bit_or, g2, md), move(sar, h),
        put_edited(mover(Function::join, m[mb].marked(), zone, md))},
    {"zero", set(s0, Function::and_not, g1, meets_plus), move(sar, h),
        put_edited(move_byte(m[mb].marked(), w0.byte(3)))},
    {"store", move(sdr, m), write(sar)},
    {wait},
    {read(h)},
    {move(m, sdr), go("decode")},
    {"last", move(sdr, m), write(sar)},
    {wait, when(nonzero(g2) && nonzero(s0), "below zero")},
    {set(cc, Function::positive, g2), aim, go(exit::done)},
    {"below zero", move(cc, 1), aim}};

// clang-format on

} // namespace callsim::s360::micro
