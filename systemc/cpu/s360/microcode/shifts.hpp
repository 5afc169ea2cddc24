#pragma once

#include "callsim/cpu/s360/micro_step.hpp"

/// The shifter moves one word by 1 or 4 places, so a pair, in L and R, takes two steps a move. G2
/// counts the moves by 1, and G1 those by 4.
namespace callsim::s360::micro {

// clang-format off

inline constexpr Order count_ones = move(g2, h.bits(0, 2));
inline constexpr Order count_fours = move(g1, h.bits(2, 4));
inline constexpr Step begin_pair{even_r1, count_ones, move(l, r1)};
inline constexpr Operand sign_of_l = l.as(View::sign);

/// These end a move, and repeat it.
constexpr Step more_ones(std::string_view ones, std::string_view fours, std::string_view end) {
    return {down(g2), count_fours, when(nonzero(g2), ones), when(nonzero(g1), fours), go(end)};
}
constexpr Step more_fours(std::string_view fours) {
    return {down(g1), when(nonzero(g1), fours)};
}

constexpr auto shift_single(Function by_1, Function by_4, Operand fill, const Step& end) {
    return std::array<Step, 7>{{
        {count_ones},
        {move(l, r1), when(zero(g2), "no ones")},
        {"ones", shift(by_1, l, fill), more_ones("ones", "fours", "store")},
        {"no ones", count_fours, when(zero(g1), "store")},
        {"fours", shift(by_4, l, fill), more_fours("fours")},
        {"store", move(r1, l)},
        {end}}};
}
inline constexpr auto shift_right = shift_single(Function::right_1, Function::right_4, 0, aim);
inline constexpr auto shift_left = shift_single(Function::left_1, Function::left_4, 0, aim);
inline constexpr auto shift_right_signed =
    shift_single(Function::right_1, Function::right_4, sign_of_l, {set(cc, Function::sign, l), aim});

/// Bits go out of the first word and into the second.
constexpr auto shift_double(Function by_1, Function by_4, Operand first, Operand second) {
    return std::array<Step, 9>{{
        {begin_pair},
        {move(r, r1_odd), aim, when(zero(g2), "no ones")},
        {"ones", shift(by_1, first)},
        {shift(by_1, second, q), more_ones("ones", "fours", "store")},
        {"no ones", count_fours, when(zero(g1), "store")},
        {"fours", shift(by_4, first)},
        {shift(by_4, second, f), more_fours("fours")},
        {"store", move(r1, l)},
        {move(r1_odd, r)}}};
}
inline constexpr auto shift_right_double = shift_double(Function::right_1, Function::right_4, l, r);
inline constexpr auto shift_left_double = shift_double(Function::left_1, Function::left_4, r, l);

// The condition code comes from the high word, unless that is zero.
inline constexpr Step test_low_word[] = {{set(cc, Function::positive, r)}};

inline constexpr Step shift_right_double_signed[] = {
    {begin_pair},
    {move(r, r1_odd), aim, when(zero(g2), "no ones")},
    {"ones", shift(Function::right_1, l, sign_of_l)},
    {shift(Function::right_1, r, q), more_ones("ones", "fours", "no fours")},
    {"no ones", count_fours, when(nonzero(g1), "fours")},
    {"no fours", set(cc, Function::sign, l), go("store")},
    {"fours", shift(Function::right_4, l, sign_of_l), set(cc, Function::sign, sum)},
    {shift(Function::right_4, r, f), more_fours("fours")},
    {"store", move(r1, l)},
    {move(r1_odd, r), when(zero(l), "test low word")}};

// To the left, every bit that passes the sign's place must equal the sign. The mover gathers those
// that do not in M: in its last digit the ones that went out, and in its first bit the last to come.

constexpr Order gather(Function function, Operand bits) {
    return mover(function, m.byte(3), m.byte(3), bits);
}
inline constexpr Order gather_sign = mover(Function::bit_and, m.byte(0), l.byte(0), 0x80);
inline constexpr Order clear_sign = mover(Function::bit_and, l.byte(0), l.byte(0), 0x7F);
inline constexpr Step end_left{set(cc, Function::sign, l), when(any(m, sign_bit | 15), "overflow")};

inline constexpr Step shift_left_signed[] = {
    {count_ones, move(l, r1), when(negative(l), "negative")},
    {pass(m, 0), when(zero(g2), "no ones")},
    {"ones", shift(Function::left_1, l), gather(Function::bit_or, q), more_ones("ones", "fours", "sign")},
    {"no ones", count_fours, when(zero(g1), "sign")},
    {"fours", shift(Function::left_4, l), gather(Function::bit_or, f), more_fours("fours")},
    {"sign", gather_sign},
    {clear_sign, go("store")},
    {"negative", pass(m, 0), when(zero(g2), "no ones-")},
    {"ones-", shift(Function::left_1, l), gather(Function::or_not, q), down(g2), count_fours,
        when(nonzero(g2), "ones-")},
    {gather(Function::bit_and, 1), when(nonzero(g1), "fours-"), go("sign-")},
    {"no ones-", count_fours, when(zero(g1), "sign-")},
    {"fours-", shift(Function::left_4, l), gather(Function::or_not, f), more_fours("fours-")},
    {"sign-", mover(Function::and_not, m.byte(0), 0x80, l.byte(0))},
    {mover(Function::bit_or, l.byte(0), l.byte(0), 0x80)},
    {"store", move(r1, l)},
    {end_left, aim}};

// A negative pair is inverted, shifted with ones coming in, and inverted again.
inline constexpr Step shift_left_double_signed[] = {
    {begin_pair, when(negative(l), "negative")},
    {move(r, r1_odd), pass(m, 0), when(zero(g2), "no ones")},
    {"ones", shift(Function::left_1, r)},
    {shift(Function::left_1, l, q), gather(Function::bit_or, q), more_ones("ones", "fours", "sign")},
    {"no ones", count_fours, when(zero(g1), "sign")},
    {"fours", shift(Function::left_4, r)},
    {shift(Function::left_4, l, f), gather(Function::bit_or, f), more_fours("fours")},
    {"sign", gather_sign, aim},
    {clear_sign},
    {move(r1, l)},
    {move(r1_odd, r), end_left, when(zero(l), "test low word"), go(exit::done)},
    {"negative", move(r, r1_odd), pass(m, 0)},
    {adder(Function::invert, l, l)},
    {adder(Function::invert, r, r), when(zero(g2), "count-")},
    {"ones-", shift(Function::left_1, r, 1)},
    {shift(Function::left_1, l, q), gather(Function::bit_or, q), down(g2), when(nonzero(g2), "ones-")},
    {"count-", count_fours, when(zero(g1), "sign-")},
    {"fours-", shift(Function::left_4, r, 15)},
    {shift(Function::left_4, l, f), gather(Function::bit_or, f), more_fours("fours-")},
    {"sign-", gather_sign, aim},
    {clear_sign},
    {adder(Function::invert, l, l)},
    {move(r1, l)},
    {adder(Function::invert, r1_odd, r), end_left}};

// clang-format on

} // namespace callsim::s360::micro
