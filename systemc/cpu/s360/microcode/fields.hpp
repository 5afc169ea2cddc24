#pragma once

#include "callsim/cpu/s360/micro_step.hpp"

/// The SS instructions that go from left to right. H addresses the first operand, whose word is in
/// M with MB as its place; L, R and LB do the same for the second. G counts the bytes that are
/// left. A byte counter that reaches 4 has run off its word.
namespace callsim::s360::micro {

// clang-format off

inline constexpr Test source_used_up = any(lb, 4);
inline constexpr Test word_full = any(mb, 4);
inline constexpr Step read_next_source{next_word(l), read(l)};

inline constexpr Order combine = stream(mover(Function::logic, m[mb].marked(), m[mb], r[lb]));
inline constexpr Step new_source{take_source, move(lb, 0)};
inline constexpr Test is_long = any(i2, 0xFC);

// MVC, MVN, MVZ, NC, OC and XC. The first and last words take a step for each byte. In the words
// between, the mover works while storage does. S1 notes a byte that is not zero, and S0 one before
// the last word.
inline constexpr Step combine_fields[] = {
    {subtract(w0, h, l)},
    {read(l)},
    {take_source},
    {move(lb, l.in_word()), move(s0, 0), move(s1, 0), offset(nowhere, w0, minus_one),
        when(is_opcode("MVC") && none(sum, ~Word{3}), "propagate")},
    {read(h)},
    {move(m, sdr)},
    {"byte", combine, when(nonzero(byte_ready), "byte"), when(zero(g), "last word"),
        when(word_full && !source_used_up, "store"), when(word_full && is_long, "read ahead"),
        when(word_full, "store")},
    {"refill", read_next_source, when(zero(in_last_word) && is_long, "merge")},
    {new_source, go("byte")},
    {"read ahead", read_next_source},
    {new_source, go("store")},
    {"inner word", move(mb, 0), combine},
    {combine, read_next_source},
    {combine, when(source_used_up, "merge")},
    {combine, new_source, go("store")},
    {"merge", new_source, combine},
    {combine},
    {"store", combine, store_m, next_word(h)},
    {wait, when(is_opcode("MVC") && zero(in_last_word), "inner word"), when(is_opcode("MVC"), "tail")},
    {read(h)},
    {move(m, sdr), when(zero(in_last_word), "inner word")},
    {"tail", move(mb, 0), move(s0, s1), when(source_used_up, "refill"), go("byte")}};

// Only the opcodes of NC, OC and XC have the bit 4.
inline constexpr Step last_word[] = {
    {store_m},
    {wait, when(none(opcode, 4), "end"), when(nonzero(s0), "not zero")},
    {move(cc, s1)},
    {"end", aim, go(exit::done)},
    {"not zero", move(cc, 1), aim}};

// MVC to a field that starts 1 to 4 bytes after its source repeats those bytes, without reading
// them again. W0 is that distance, and R has the four bytes before each run of it.
inline constexpr Step propagate[] = {
    {read(h)},
    {on(Unit::path, Function::splice, r, sdr, r), pass(m, r), move(j, w0)},
    {"byte", move_byte(m[mb].marked(), r[lb]), up(lb), up(mb), down(g), down(j),
        when(zero(g), "last word"), when(word_full, "store"), when(nonzero(j), "byte")},
    {pass(r, m), move(j, w0), go("byte")},
    {"store", store_m, next_word(h)},
    {wait, pass(r, m), move(j, w0), move(mb, 0), go("byte")}};

inline constexpr Order line_up = stream(move_byte(m[mb].marked(), r[lb]));
inline constexpr Step next_source{move(r, sdr), move(lb, 0)};
inline constexpr Order compare_words = subtract(w0, sdr.marked(), m.marked());
inline constexpr Order order_of_words = set(cc, Function::logical_order, w0);

// The mover lines the second operand's bytes up in M, and the adder compares a word at once.
inline constexpr Step compare_fields[] = {
    {move(lb, l.in_word())},
    {read(l)},
    {move(r, sdr)},
    {"byte", line_up, when(nonzero(byte_ready), "byte"), when(zero(g), "compare"), when(word_full, "compare")},
    {next_word(l)},
    {read(l), go("merge")},
    {"inner word", next_word(h), move(mb, 0), line_up},
    {line_up, read_next_source},
    {line_up},
    {"merge", next_source, line_up},
    {line_up},
    {"compare", line_up, read(h)},
    {line_up},
    {compare_words, when(nonzero(sum), "end"), when(zero(g), "end"), when(zero(in_last_word), "inner word")},
    {next_word(h)},
    {move(mb, 0)},
    {move(marks, 0), when(!source_used_up, "tail")},
    {read_next_source, go("refill")},
    {"used up", next_word(l)},
    {read(l)},
    {"refill", next_source},
    {"tail", line_up, when(nonzero(byte_ready), "tail"), when(nonzero(g), "used up")},
    {read(h)},
    {compare_words},
    {order_of_words, aim, go(exit::done)},
    {"end", aim},
    {order_of_words}};

// Here R and LB hold the arguments, and M and MB the table's entry.

inline constexpr Order entry_address = offset(m, l, r[lb]);
inline constexpr Step read_entry{read(m), move(mb, m.in_word())};

inline constexpr Step translate[] = {
    {move(lb, h.in_word())},
    {"word", read(h)},
    {move(r, sdr)},
    {"byte", entry_address},
    {read_entry},
    {move(m, sdr)},
    {move_byte(sdr[lb].marked(), m[mb]), write(h), offset(h, h, 1)},
    {wait, aim, up(lb), down(g), when(nonzero(g) && any(lb, 3), "byte"), when(nonzero(g), "word")}};

inline constexpr Step translate_and_test[] = {
    {move(lb, h.in_word())},
    {"word", read(h)},
    {move(r, sdr)},
    {entry_address},
    {"byte", read_entry},
    {move(m, sdr)},
    {move_byte(g1, m[mb]), offset(h, h, 1), down(g), when(nonzero(g1), "found"), when(zero(g), "none")},
    {up(lb), entry_address, when(any(lb, 3), "byte"), go("word")},
    {"none", move(cc, 0), aim, go(exit::done)},
    {"found", offset(h, h, minus_one)},
    {pass(gpr1.address(), h)},
    {move_byte(gpr2.byte(3), g1), when(zero(g), "at the end")},
    {move(cc, 1), go(exit::late)},
    {"at the end", move(cc, 2), go(exit::late)}};

// clang-format on

} // namespace callsim::s360::micro
