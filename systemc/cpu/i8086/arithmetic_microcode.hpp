#pragma once

#include "callsim/cpu/i8086/microcode.hpp"

/// Multiplication and division, a bit at a time on magnitudes in tmpa:tmpc and tmpb. f1 is the
/// result's sign. A REP prefix sets the same latch, and so negates a signed result, as on the chip.
namespace callsim::i8086::micro {

// clang-format off

inline constexpr Step flip_sign = op(toggle, f1, f1);

inline constexpr Routine operand_magnitude{"operand_magnitude", Cause::execute, {
    idle(2).unless(is_negative, tmpb),
    flip_sign.when(is_negative, tmpb),
    op(link_negate, tmpb, tmpb).overlapped().when(is_negative, tmpb)}};

// Multiplication.

inline constexpr Routine factors{"factors", Cause::execute, {move(tmpc, acc), move(tmpb, src).taking(3)}};
inline constexpr Routine factor_magnitude{"factor_magnitude", Cause::execute, {
    idle(4),
    flip_sign.when(is_negative, tmpc),
    op(link_negate, tmpc, tmpc).when(is_negative, tmpc),
    go_to(operand_magnitude)}};
inline constexpr Routine multiply_start{"multiply_start", Cause::execute, {
    move(tmpa, zero),
    move(count, bits),
    op(link_right, tmpc, tmpc)}};
inline constexpr Routine multiply_loop{"multiply_loop", Cause::execute, {
    op(link_add, tmpa, tmpa, tmpb).when(link),
    op(link_right, tmpa, tmpa).taking(2),
    op(link_right, tmpc, tmpc).taking(2),
    lower(count, one).taking(2),
    again().unless(is_zero, count)}};
// The chip goes on into the code that takes tmpb's magnitude, which the most negative number
// leaves a clock sooner.
inline constexpr Routine negate_product{"negate_product", Cause::execute, {
    op(link_negate, tmpc, tmpc).taking(5),
    op(link_negate_high, tmpa, tmpa).taking(6),
    idle(1).unless(is_negative, tmpb)}};
inline constexpr Routine product_sign{"product_sign", Cause::execute, {idle(4), go_to(negate_product).unless(is_zero, f1)}};
inline constexpr Routine product{"product", Cause::execute, {
    move(acc, tmpc).taking(3),
    op(selected, none, tmpa, tmpc).taking(7),
    idle(1).unless(carry),
    move(high, tmpa)}};

inline constexpr Routine digits_in{"digits_in", Cause::execute, {take(tmpc), move(tmpb, ah).taking(2)}};
inline constexpr Routine digits_joined{"digits_joined", Cause::execute, {op(add, al, al, tmpc).taking(2), move(ah, zero)}};

// Division. The quotient collects in tmpc, inverted.

inline constexpr Routine dividend{"dividend", Cause::execute, {move(tmpa, high), move(tmpc, acc), move(tmpb, src).taking(3)}};
inline constexpr Routine negate_dividend{"negate_dividend", Cause::execute, {
    op(link_negate, tmpc, tmpc),
    op(link_negate_high, tmpa, tmpa).taking(2),
    flip_sign,
    go_to(operand_magnitude)}};
inline constexpr Routine dividend_magnitude{"dividend_magnitude", Cause::execute, {
    idle(8),
    go_to(negate_dividend).when(is_negative, tmpa),
    go_to(operand_magnitude)}};

inline constexpr Routine divide_error{"divide_error", Cause::interrupt, {move(tmpc, zero).taking(5), go_to(interrupt)}};
inline constexpr Routine divide_start{"divide_start", Cause::execute, {
    op(link_compare, none, tmpa, tmpb),
    go_to(divide_error).unless(link),
    move(count, bits)}};
inline constexpr Routine divide_next{"divide_next", Cause::execute, {
    lower(count, one).taking(2),
    again().unless(is_zero, count),
    idle(2).unless(link),
    op(link_left, tmpc, tmpc).taking(2)}};
// A bit has left the remainder, so the divisor fits without a trial.
inline constexpr Routine divide_carried{"divide_carried", Cause::execute, {
    op(link_add, none, zero, zero),
    lower(tmpa, tmpb),
    go_to(divide_next)}};
inline constexpr Routine divide_loop{"divide_loop", Cause::execute, {
    op(link_left, tmpc, tmpc).taking(2),
    op(link_left, tmpa, tmpa).taking(2),
    go_to(divide_carried).when(link),
    op(link_compare, none, tmpa, tmpb).taking(2),
    lower(tmpa, tmpb).unless(link),
    go_to(divide_next)}};
inline constexpr Routine quotient{"quotient", Cause::execute, {
    op(quotient_flags, none, tmpc).taking(2),
    op(complement, acc, tmpc),
    move(high, tmpa)}};
inline constexpr Routine signed_quotient{"signed_quotient", Cause::execute, {
    op(quotient_flags, none, tmpc).taking(4),
    go_to(divide_error).unless(carry),
    op(link_negate, tmpa, tmpa).overlapped().when(is_negative, high),
    idle(4),
    op(complement, acc, tmpc).taking(4).when(is_zero, f1),
    plus(acc, tmpc, one).taking(4).unless(is_zero, f1),
    op(signed_quotient_flags, none, zero).taking(2),
    move(high, tmpa)}};

inline constexpr Routine digits_out{"digits_out", Cause::execute, {take(tmpb), move(tmpa, zero), move(tmpc, al).taking(2)}};
inline constexpr Routine digits_split{"digits_split", Cause::execute, {op(complement, ah, tmpc), op(bit_or, al, tmpa).taking(2)}};

// clang-format on

} // namespace callsim::i8086::micro
