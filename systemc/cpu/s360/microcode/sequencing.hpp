#pragma once

#include "callsim/cpu/s360/micro_step.hpp"

/// Taking an instruction from the words that were fetched, forming its addresses, and EX.
namespace callsim::s360::micro {

// clang-format off

inline constexpr Order advance = set(iar, Function::advance, iar);
inline constexpr Test is_rr = none(opcode, 0xC0);
inline constexpr Step take_base_half{
    require(nonzero(fetched), Fault::no_instruction), move(bd, sdr.left()), move(buffer, sdr.right())};

// A whole word is fetched even when the buffer holds all of the next instruction.
inline constexpr Step fetch_at_iar[] = {{fetch(iar), go(exit::done)}};
inline constexpr Step fetch_ahead[] = {{fetch(sar), go(exit::done)}};
inline constexpr Step late_fetch[] = {{aim, go("fetch ahead")}};

inline constexpr Step from_storage[] = {
    {move(op, sdr.left()), move(bd, sdr.right()), move(buffer, sdr.right()), advance, go(exit::decode)}};

inline constexpr Step from_buffer[] = {
    {move(op, buffer), advance, note(Note::opcode_known), when(is_rr, exit::decode)},
    {take_base_half, go(exit::decode)}};

// After a branch to the middle of a word, the buffer has to be filled first.
inline constexpr Step refill[] = {
    {move(buffer, sdr.right()), when(none(buffer, 0xC000), "from buffer")},
    {aim, fetch(sar), go("from buffer")}};

// An address ends in H, and the second of two in L.

inline constexpr Step plain_address[] = {{offset(h, base, displacement), note(Note::base_added)}};

inline constexpr Step indexed_address[] = {
    {offset(h, base, displacement), note(Note::base_added_before_index), when(zero(r2_field), exit::next)},
    {offset(h, h, r2), note(Note::index_added)}};

// The fetch comes even where the third halfword is not in its word.
inline constexpr Step second_address[] = {
    {offset(sar, iar, subject), fetch(sar), set(g, Function::plus, i2, 1)},
    {pick_byte, when(equals(subject, 1), "subject"), when(nonzero(subject), "buffered"),
        when(none(iar, 2), "buffered")},
    {take_base_half, go("add")},
    {"subject", offset(sar, w1, 4), read(sar)},
    {move(bd, sdr.left()), go("add")},
    {"buffered", move(bd, buffer)},
    {"add", offset(l, base, displacement), note(Note::second_base_added)}};

// SUBJECT becomes 1, or 3 for a subject in mid-word. W1 keeps its address.
inline constexpr Step execute[] = {
    {require(zero(subject), Fault::execute), at_halfword, pick_byte,
        set(subject, Function::bit_or, mb, 1), move(refetch, 1)},
    {read(h), pass(w1, h)},
    {move(r, sdr), move(m, r1_or_zero)},
    {pass(op, r.half()), mover(Function::bit_or, i2, i2, m.byte(3)), note(Note::subject_known),
        when(any(mb, 2) && !is_rr, "straddles")},
    {pass(bd, r.right()), go(exit::decode)},
    {"straddles", offset(sar, h, 2), read(sar)},
    {move(bd, sdr.left()), move(buffer, sdr.right()), go(exit::decode)}};

// clang-format on

} // namespace callsim::s360::micro
