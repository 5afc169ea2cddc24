#pragma once

#include "callsim/cpu/i8086/micro_step.hpp"

/// The micro-program, but for multiplication and division. It is ours, not a copy of the chip's
/// ROM; its steps last as long as the traces of a real chip require.
namespace callsim::i8086::micro {

using enum Function;
using enum Test;

// clang-format off

// Effective addresses.

inline constexpr Routine direct{"direct", Cause::address, {idle(1), take(ind), take_high(ind), idle(1)}};
inline constexpr Routine one_register{"one_register", Cause::address, {move(ind, base).taking(3)}};
inline constexpr Routine near_pair{"near_pair", Cause::address, {plus(ind, base, index).taking(5)}};
inline constexpr Routine far_pair{"far_pair", Cause::address, {plus(ind, base, index).taking(6)}};
inline constexpr Routine displace_byte{"displace_byte", Cause::address, {
    take(tmpa),
    plus(ind, ind, tmpa).taking(3)}};
inline constexpr Routine displace_word{"displace_word", Cause::address, {
    take(tmpa), take_high(tmpa),
    plus(ind, ind, tmpa).taking(2)}};
inline constexpr Routine load{"load", Cause::address, {read(opr, segment, ind), idle(2)}};
inline constexpr Routine no_load{"no_load", Cause::address, {idle(2)}};

// Operations and moves.

inline constexpr Step operate = op(selected, result, dst, src);
inline constexpr Step store = write(segment, ind, opr);

inline constexpr Routine pause{"pause", Cause::execute, {idle(1)}};
inline constexpr Routine alu{"alu", Cause::execute, {operate}};
inline constexpr Routine alu_at_once{"alu_at_once", Cause::execute, {operate.overlapped()}};
inline constexpr Routine alu_immediate{"alu_immediate", Cause::execute, {take(tmpa), take_rest(tmpa).with(operate)}};
inline constexpr Routine store_1{"store_1", Cause::execute, {idle(1), store}};
inline constexpr Routine store_2{"store_2", Cause::execute, {idle(2), store}};
inline constexpr Routine store_3{"store_3", Cause::execute, {idle(3), store}};

inline constexpr Routine exchange{"exchange", Cause::execute, {
    move(tmpa, src).overlapped(),
    move(src, dst),
    move(dst, tmpa).overlapped()}};
inline constexpr Routine load_pointer{"load_pointer", Cause::execute, {
    move(dst, opr),
    plus(ind, ind, two),
    read(result, segment, ind)}};
inline constexpr Routine load_direct{"load_direct", Cause::execute, {take(ind), take_high(ind), read(acc, segment, ind)}};
inline constexpr Routine store_direct{"store_direct", Cause::execute, {
    take(ind), take_high(ind),
    move(opr, acc),
    store}};
inline constexpr Routine translate{"translate", Cause::execute, {plus(ind, bx, al).taking(3), read(al, segment, ind)}};
inline constexpr Routine widen{"widen", Cause::execute, {op(sign_fill, dx, ax).taking(3), idle(1).when(is_negative, ax)}};
inline constexpr Routine set_al{"set_al", Cause::execute, {op(carry_fill, al, zero), idle(1).when(carry)}};
inline constexpr Routine ascii_adjust{"ascii_adjust", Cause::execute, {operate.taking(6), idle(1).unless(carry)}};

inline constexpr Routine shift_count{"shift_count", Cause::execute, {move(count, cl).taking(6)}};
inline constexpr Routine shift_once{"shift_once", Cause::execute, {lower(count, one), operate.taking(3), again()}};
inline constexpr Routine shift_loop{"shift_loop", Cause::execute, {go_to(shift_once).unless(is_zero, count)}};

inline constexpr Routine port_number{"port_number", Cause::execute, {take(tmpc), move(ind, tmpc_low)}};
inline constexpr Routine input{"input", Cause::execute, {read(acc, Space::ports, src)}};
inline constexpr Routine output{"output", Cause::execute, {idle(1), write(Space::ports, src, acc)}};

// The stack. SP falls before the source is read, so PUSH SP stores the lowered value.

inline constexpr Step make_room = lower(sp, two).taking(3);

inline constexpr Routine push{"push", Cause::execute, {make_room, write(ss, sp, src)}};
inline constexpr Routine pull{"pop", Cause::execute, {pop(dst)}};
inline constexpr Routine pop_flags{"pop_flags", Cause::execute, {pop(tmpa), op(load_flags, none, tmpa).overlapped()}};

// Jumps. IP is the offset of the next byte in the queue.

inline constexpr Routine jump{"jump", Cause::execute, {suspend, plus(ip, ip, tmpa).taking(4), flush}};
inline constexpr Routine jump_relative{"jump_relative", Cause::execute, {take(tmpa), take_rest(tmpa), go_to(jump)}};
inline constexpr Routine branch{"branch", Cause::execute, {
    take(tmpa), idle(1),
    finish.unless(branches),
    idle(1),
    go_to(jump)}};
inline constexpr Routine count_down{"count_down", Cause::execute, {lower(cx, one).taking(2)}};
inline constexpr Routine loop{"loop", Cause::execute, {take(tmpa), idle(1), go_to(jump).unless(is_zero, cx)}};
inline constexpr Routine jump_indirect{"jump_indirect", Cause::execute, {suspend, move(ip, src), flush}};
inline constexpr Routine jump_far{"jump_far", Cause::execute, {
    take(tmpa), take_high(tmpa), take(tmpb), take_high(tmpb),
    suspend,
    move(ip, tmpa),
    move(cs, tmpb),
    flush}};
inline constexpr Routine jump_far_indirect{"jump_far_indirect", Cause::execute, {
    plus(ind, ind, two),
    suspend,
    move(ip, opr),
    read(cs, segment, ind),
    flush}};

// Calls. The target's fetch starts before the return address is pushed.

inline constexpr Routine call_relative{"call_relative", Cause::linkage, {
    take(tmpa), take_high(tmpa).with(plus(tmpa, ip, tmpa))}};
inline constexpr Routine call_register{"call_register", Cause::linkage, {idle(1)}};
inline constexpr Routine call_near{"call_near", Cause::linkage, {
    suspend,
    move(tmpb, ip),
    move(ip, src).taking(3),
    flush,
    make_room, write(ss, sp, tmpb)}};

/// Calls tmpb:tmpa.
constexpr Routine far_transfer(std::string_view name, Cause cause) {
    return {name, cause, {
        suspend,
        make_room, write(ss, sp, cs),
        move(cs, tmpb),
        move(tmpb, ip),
        move(ip, tmpa).taking(2),
        flush,
        make_room, write(ss, sp, tmpb),
        finish}};
}
inline constexpr Routine call_far = far_transfer("call_far", Cause::linkage);
inline constexpr Routine far_immediate{"far_immediate", Cause::linkage, {
    take(tmpa), take_high(tmpa), take(tmpb), take_high(tmpb), idle(1)}};
inline constexpr Routine far_indirect{"far_indirect", Cause::linkage, {
    plus(ind, ind, two),
    read(tmpb, segment, ind),
    move(tmpa, opr)}};

// Returns. RET n drops the arguments in a clock of its own.

inline constexpr Routine return_near{"return_near", Cause::linkage, {pop(tmpb), suspend, move(ip, tmpb), flush}};
inline constexpr Routine argument_size{"argument_size", Cause::linkage, {take(tmpa), take_high(tmpa), idle(1)}};
inline constexpr Routine return_near_n{"return_near_n", Cause::linkage, {
    pop(tmpb),
    suspend,
    move(ip, tmpb),
    plus(sp, sp, tmpa),
    flush}};
inline constexpr Routine no_arguments{"no_arguments", Cause::linkage, {move(tmpa, zero).taking(2)}};
inline constexpr Routine return_far{"return_far", Cause::linkage, {
    pop(tmpb),
    suspend,
    move(ip, tmpb).taking(3),
    pop(cs),
    flush,
    plus(sp, sp, tmpa).overlapped()}};

// Interrupts. The vector's number is in tmpc.

inline constexpr Routine enter_handler = far_transfer("enter_handler", Cause::interrupt);
inline constexpr Routine interrupt{"interrupt", Cause::interrupt, {
    suspend,
    op(times_four, ind, tmpc_low).taking(3),
    read(tmpa, Space::vectors, ind),
    plus(ind, ind, two),
    read(tmpb, Space::vectors, ind),
    {.kind = Kind::vectored},
    lower(sp, two).taking(2), write(ss, sp, flags),
    op(mask_interrupts, none, zero).taking(2),
    go_to(enter_handler)}};
inline constexpr Routine interrupt_n{"interrupt_n", Cause::interrupt, {take(tmpc), idle(3), go_to(interrupt)}};
inline constexpr Routine interrupt_fixed{"interrupt_fixed", Cause::interrupt, {move(tmpc, src).taking(4), go_to(interrupt)}};
inline constexpr Routine interrupt_on_overflow{"interrupt_on_overflow", Cause::interrupt, {
    idle(2),
    finish.unless(overflow),
    move(tmpc, four).taking(3),
    go_to(interrupt)}};
inline constexpr Routine acknowledge{"acknowledge", Cause::interrupt, {
    suspend, idle(2),
    read(none, Space::acknowledge, zero),
    read(tmpc_low, Space::acknowledge, zero),
    go_to(interrupt)}};
inline constexpr Routine return_from_interrupt{"return_from_interrupt", Cause::interrupt, {
    idle(2),
    pop(tmpb),
    suspend,
    move(ip, tmpb).taking(3),
    pop(cs),
    flush,
    idle(2),
    pop(tmpa), op(load_flags, none, tmpa).overlapped()}};
inline constexpr Routine halt{"halt", Cause::idle, {suspend, {.kind = Kind::halt}}};

// Strings.

inline constexpr Step read_source = read(opr, segment, si).with(op(advance, si, si));
inline constexpr Step next_destination = op(advance, di, di);

inline constexpr Routine move_string{"move_string", Cause::execute, {
    read_source, idle(1),
    write(es, di, opr).with(next_destination), idle(3)}};
inline constexpr Routine store_string{"store_string", Cause::execute, {write(es, di, acc).with(next_destination), idle(3)}};
inline constexpr Routine load_string{"load_string", Cause::execute, {read_source, move(acc, opr).taking(3)}};
inline constexpr Routine scan_string{"scan_string", Cause::execute, {
    move(tmpa, src).taking(2),
    read(opr, es, di).with(next_destination),
    op(cmp, none, tmpa, opr).taking(4)}};
inline constexpr Routine compare_string{"compare_string", Cause::execute, {idle(1), read_source, go_to(scan_string)}};

inline constexpr Routine repeat_start{"repeat_start", Cause::execute, {idle(5), finish.when(is_zero, cx), idle(3)}};
// The chip backs up over one prefix only, so any earlier one is lost when the handler returns.
inline constexpr Routine repeat_break{"repeat_break", Cause::interrupt, {suspend, lower(ip, two).taking(2), flush}};
inline constexpr Routine repeat{"repeat", Cause::execute, {
    finish.when(is_zero, cx),
    go_to(repeat_break).when(interrupted),
    idle(1),
    again(1)}};
inline constexpr Routine repeat_store{"repeat_store", Cause::execute, {lower(cx, one), go_to(repeat)}};
inline constexpr Routine repeat_load{"repeat_load", Cause::execute, {lower(cx, one).taking(3), go_to(repeat)}};
inline constexpr Routine repeat_compare{"repeat_compare", Cause::execute, {
    lower(cx, one),
    finish.when(ends_repeat),
    idle(1),
    go_to(repeat)}};

// clang-format on

} // namespace callsim::i8086::micro
