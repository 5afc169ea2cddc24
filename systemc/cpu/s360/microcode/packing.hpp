#pragma once

#include "callsim/cpu/s360/micro_step.hpp"

/// PACK, UNPK and MVO go from right to left, and fill up once the source is used up. G1 counts the
/// bytes to make, in M, and G2 those to take, from R. J and MD hold digits, and W0 the filling.
namespace callsim::s360::micro {

// clang-format off

inline constexpr Step from_the_right[] = {
    {offset(h, h, r1_field)},
    {offset(l, l, r2_field)},
    {set(g1, Function::plus, r1_field, 1), pick_byte},
    {set(g2, Function::plus, r2_field, 1), move(lb, l.in_word())},
    {read(l)},
    {take_source}};

inline constexpr Step taken{down(lb), down(g2)};
inline constexpr Test before_source = any(lb, 4);
inline constexpr Step previous_source{previous_word(l), move(lb, 3)};
inline constexpr Step previous_target{previous_word(h), move(mb, 3)};
inline constexpr Operand target_byte = m[mb].marked();

/// Follows a byte's making, and names the step that stores a full word.
constexpr Step made(std::string_view storing) {
    return {down(mb), down(g1), when(zero(g1), "leftmost word"), when(any(mb, 4), storing)};
}

inline constexpr Step leftmost_word[] = {{store_m}, {wait, aim}};

inline constexpr Step next_digits{when(zero(g2), "no digit"), when(before_source, "refill"), go("low")};

inline constexpr Step pack[] = {
    {move_byte(md, r[lb].high_digit())},
    {move_byte(j, r[lb].low_digit()), taken},
    {move_byte(m[mb].high_digit(), j)},
    {move_byte(target_byte.low_digit(), md), made("store"), next_digits},
    {"refill", previous_word(l)},
    {move(lb, 3)},
    {read(l)},
    {take_source},
    {"low", move_byte(md, r[lb].low_digit()), taken, when(zero(g2), "last digit"), when(!before_source, "high")},
    {previous_word(l)},
    {move(lb, 3)},
    {read(l)},
    {take_source},
    {"high", mover(Function::join, target_byte, r[lb].low_digit(), md), taken, made("store"), next_digits},
    {"store", store_m},
    {wait, previous_target, next_digits},
    {"no digit", move(md, 0), pass(w0, 0), go("zero fill")}};

// MD has the last digit, and zeros follow.
inline constexpr Step last_digit[] = {{pass(w0, 0), go("zero fill")}};

inline constexpr Step zero_fill[] = {
    {move(j, 0)},
    {mover(Function::join, target_byte, j, md), made("store"), go("byte")},
    {"store", store_m},
    {wait},
    {previous_word(h)},
    {move(mb, 3)},
    {"byte", move_byte(target_byte, w0.byte(3)), made("store"), go("byte")}};

inline constexpr Order zoned_zero = on(Unit::shifter, Function::left_4, w0, zone, 0);

// F has the zone, and W0 the byte whose digits are being made.
inline constexpr Step unpack[] = {
    {move_byte(md, r[lb].high_digit()), zoned_zero},
    {move_byte(j, r[lb].low_digit()), taken},
    {mover(Function::join, target_byte, j, md), made("store sign"), when(zero(g2), "fill")},
    {move_byte(f, zone), when(before_source, "refill"), go("low")},
    {"store sign", store_m},
    {wait, when(zero(g2), "fill word")},
    {"next word", move_byte(f, zone), previous_target, when(!before_source, "low")},
    {"refill", previous_source},
    {read(l)},
    {take_source},
    {pass(w0, r[lb]), taken},
    {mover(Function::join, target_byte, f, w0.low_digit()), made("store low"), go("high")},
    {"low", pass(w0, r[lb]), mover(Function::join, target_byte, f, r[lb].low_digit()), taken,
        made("store low"), go("high")},
    {"store low", store_m},
    {wait},
    {previous_target},
    {"high", mover(Function::join, target_byte, f, w0.byte(3).high_digit()), made("store high"),
        when(zero(g2), "used up"), when(before_source, "refill"), go("low")},
    {"store high", store_m},
    {wait, when(nonzero(g2), "next word")},
    {zoned_zero, go("fill word")},
    {"used up", zoned_zero, go("fill")},
    {"store fill", store_m},
    {wait},
    {"fill word", previous_target},
    {"fill", move_byte(target_byte, w0.byte(3)), made("store fill"), go("fill")}};

// MD has the digit that is carried over, at first the sign, and J the next.
inline constexpr Step move_with_offset[] = {
    {padding},
    {padding},
    {read(h)},
    {move_byte(md, sdr[mb].low_digit())},
    {"byte", pass(j, r[lb].high_digit()), mover(Function::join, target_byte, r[lb].low_digit(), md), taken,
        made("store"), when(zero(g2), "used up")},
    {"carry", move_byte(md, j), when(!before_source, "byte")},
    {previous_source},
    {read(l)},
    {take_source, go("byte")},
    {"store", store_m},
    {wait, previous_target, when(nonzero(g2), "carry")},
    {"used up", move_byte(md, j), go("last digit")}};

// clang-format on

} // namespace callsim::s360::micro
