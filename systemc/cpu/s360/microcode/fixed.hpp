#pragma once

#include "callsim/cpu/s360/micro_step.hpp"

/// Loads, stores, sums, comparisons and logic, on registers and on single bytes.
namespace callsim::s360::micro {

// clang-format off

// These bring the second operand into R.

inline constexpr Step register_operand[] = {{move(r, r2)}};

inline constexpr Step halfword_operand[] = {
    {at_halfword, pick_byte},
    {read(h)},
    {adder(Function::extend, r, sdr.half())}};

inline constexpr Step byte_operand[] = {
    {pick_byte},
    {read(h)},
    {move(r, sdr), aim}};

// An overflow interrupts if the program mask allows.

inline constexpr Step overflow_alone[] = {{move(cc, 3)}, {pass(l, psw_right), go("overflow mask")}};
inline constexpr Step overflow_in_sum[] = {{move(cc, 3), pass(l, psw_right), go("overflow mask")}};
inline constexpr Step overflow_mask[] = {
    {mover(Function::bit_and, nowhere, l.byte(0), 8), trap_if(nonzero(w), Fault::fixed_overflow)}};

// Loads.

inline constexpr Step load[] = {
    {at_word, read(h)},
    {move(r1, sdr), aim, note(Note::loaded)}};

inline constexpr Step load_register[] = {{move(r, r2)}, {pass(r1, r), note(Note::loaded), go(exit::late)}};
inline constexpr Step load_address[] = {{pass(r1, h), note(Note::loaded), go(exit::late)}};
inline constexpr Step load_halfword[] = {{pass(r1, r), go(exit::late)}};
inline constexpr Step load_and_test[] = {{pass(r1, r), set(cc, Function::sign, sum), go(exit::late)}};
inline constexpr Step insert_character[] = {{move_byte(r1.byte(3), r[mb])}};

inline constexpr Step negate_r{subtract(r1, 0, r), move(l, sum)};
inline constexpr Step end_signed{set(cc, Function::sign, l), aim};

inline constexpr Step load_complement[] = {
    {negate_r},
    {end_signed, when(nonzero(overflow), "overflow")}};

inline constexpr Step load_positive[] = {
    {move(r, r2), when(negative(r), "negative")},
    {pass(r1, r), move(l, sum)},
    {end_signed, go(exit::done)},
    {"negative", adder(Function::invert, l, r)},
    {add(r1, l, 1), move(l, sum)},
    {end_signed, when(nonzero(overflow), "overflow")}};

inline constexpr Step load_negative[] = {
    {move(r, r2), when(not_negative(r), "positive")},
    {pass(r1, r), move(l, sum)},
    {end_signed, go(exit::done)},
    {"positive", negate_r},
    {set(cc, Function::sign, l), go(exit::late)}};

// Sums and comparisons. Each has a form for R, and one whose word goes from SDR into the adder.

constexpr auto sum_of_r(Function function, Operand target, const Step& end) {
    return std::array<Step, 3>{{
        {move(l, r1)},
        {adder(function, target, l, r), move(l, sum)},
        {end}}};
}
constexpr auto sum_of_word(Function function, Operand target, const Step& end) {
    return std::array<Step, 3>{{
        {at_word, read(h), move(l, r1)},
        {adder(function, target, l, sdr), move(l, sum)},
        {end}}};
}

inline constexpr Step end_sum{end_signed, when(nonzero(overflow), "overflow in sum")};
inline constexpr Step end_logical_sum{set(cc, Function::carry_and_zero, l), aim};
inline constexpr Step end_comparison{set(cc, Function::order, l), aim};

inline constexpr auto add_r = sum_of_r(Function::add, r1, end_sum);
inline constexpr auto subtract_r = sum_of_r(Function::subtract, r1, end_sum);
inline constexpr auto add_logical_r = sum_of_r(Function::add, r1, end_logical_sum);
inline constexpr auto subtract_logical_r = sum_of_r(Function::subtract, r1, end_logical_sum);
inline constexpr auto compare_r = sum_of_r(Function::subtract, nowhere, end_comparison);
inline constexpr auto add_word = sum_of_word(Function::add, r1, end_sum);
inline constexpr auto subtract_word = sum_of_word(Function::subtract, r1, end_sum);
inline constexpr auto add_logical_word = sum_of_word(Function::add, r1, end_logical_sum);
inline constexpr auto subtract_logical_word = sum_of_word(Function::subtract, r1, end_logical_sum);
inline constexpr auto compare_word = sum_of_word(Function::subtract, nowhere, end_comparison);
inline constexpr auto compare_logical_word =
    sum_of_word(Function::subtract, nowhere, {set(cc, Function::logical_order, l), aim});

inline constexpr Step compare_logical_r[] = {
    {move(l, r1)},
    {subtract(nowhere, l, r), set(cc, Function::logical_order, sum), go(exit::late)}};

// Logic goes through the mover, a byte at a time.

inline constexpr Step logic_r[] = {{move(l, r1), move(lb, 0)}};

inline constexpr Step logic_word[] = {
    {at_word, read(h), move(l, r1)},
    {move(r, sdr), mover(Function::logic, l.byte(0), l.byte(0), sdr.byte(0)), move(lb, 1)}};

inline constexpr Step logic_bytes[] = {
    {"byte", mover(Function::logic, l[lb], l[lb], r[lb]), up(lb), when(none(lb, 4), "byte")},
    {pass(r1, l), set(cc, Function::nonzero, sum), go(exit::late)}};

// Stores.

inline constexpr Step store[] = {
    {at_word, note(Note::stored), move(sdr, r1), write(h)},
    {wait, aim}};

inline constexpr Step store_halfword[] = {
    {at_halfword, pick_byte, move(l, r1)},
    {pass(m.half().marked(), l.right())},
    {store_m},
    {wait, aim}};

constexpr auto store_byte(Operand byte) {
    return std::array<Step, 3>{{
        {pick_byte},
        {move_byte(sdr[mb].marked(), byte), write(h)},
        {wait, aim}}};
}
inline constexpr auto store_character = store_byte(r1.byte(3));
inline constexpr auto move_immediate = store_byte(i2);

// J names the register, and MD counts those that follow it.

inline constexpr Step first_register{at_word, move(j, r1_field)};
inline constexpr Order count_registers = subtract(md, r2_field, r1_field);
inline constexpr Step next_register{up(j), down(md), when(differs(md, 15), "word")};

inline constexpr Step store_multiple[] = {
    {first_register},
    {count_registers},
    {"word", move(sdr, gpr_j), write(h), offset(h, h, 4)},
    {wait, next_register},
    {aim}};

inline constexpr Step load_multiple[] = {
    {first_register},
    {count_registers},
    {"word", read(h), offset(h, h, 4)},
    {move(gpr_j, sdr), next_register},
    {aim}};

// A byte of storage, which is in R, and the immediate byte.

inline constexpr Step compare_immediate[] = {
    {subtract(nowhere, r[mb], i2), set(cc, Function::logical_order, sum)}};

inline constexpr Step logic_immediate[] = {
    {mover(Function::logic, sdr[mb].marked(), r[mb], i2), move(g1, w), write(h)},
    {wait},
    {set(cc, Function::nonzero, g1), aim}};

inline constexpr Step test_under_mask[] = {
    {mover(Function::bit_and, g1, r[mb], i2)},
    {set(cc, Function::nonzero, g1), when(zero(g1), exit::done)},
    {mover(Function::bit_xor, nowhere, g1, i2), set(cc, Function::all_ones, w)}};

// One storage cycle reads the byte and rewrites it.
inline constexpr Step test_and_set[] = {
    {pick_byte},
    {access(Function::read_locked, h)},
    {move(r, sdr), move_byte(sdr[mb], 0xFF), access(Function::rewrite, sar)},
    {move(cc, r[mb].bits(7, 1)), aim}};

// clang-format on

} // namespace callsim::s360::micro
