#pragma once

#include "callsim/cpu/samson/checks.hpp"
#include "callsim/cpu/samson/frame_operations.hpp"
#include "callsim/cpu/samson/tables.hpp"

// Calls, returns and jumps out of procedures.
namespace callsim::samson::micro {

// clang-format off

/// Drops the words under the top ones, which move down a cycle each.
constexpr Order close_gap(Tables& t, std::string_view name, std::size_t stack, Value top, Cause cause) {
    return t.subroutine(name, {
        {cause, {count_from(top), when_equal(live(stack), count, leave), unless(count, go_to("drop"))}},
        {cause, {count_down(), sink.on(stack, count, top), when(count, go_to("more")), leave}, "more"},
        {cause, {pop_many.on(stack, live(stack))}, "drop"}}, stack);
}

constexpr Order save_words(Tables& t, std::size_t stack) {
    const Operation& write = stack == r ? write_stack_line : write_stack_word;
    const Order close = close_gap(t, "sink $ arguments", stack, arguments(stack), Cause::save);
    return t.subroutine("save $", {
        {Cause::save, {count_from(0U)}},
        {Cause::save, {when_equal(count, kept(stack), go_to("done"))}, "more"},
        {Cause::save, {report_saved_word(), write(slot(stack), from_bottom(stack)), count_up(), go_to("more")}},
        {Cause::save, {close}, "done"}}, stack);
}

/// Puts the saved words back under the results. The places above the results are pushed first,
/// and then the others are overwritten from the top down, so no result is lost before it moves.
constexpr Order restore_words(Tables& t, std::size_t stack) {
    const Order load = (stack == r ? read_stack_line : read_stack_word)(slot(stack));
    return t.subroutine("restore $", {
        {Cause::restore, {count_from(results(stack)), unless(kept(stack), leave)}},
        {Cause::restore, {when_equal(count, restored(stack), go_to("pushed")), when_below(count, kept(stack), go_to("load"))}, "push"},
        {Cause::restore, {set(push(stack), displaced(stack)), count_up(), go_to("push")}},
        {Cause::restore, {set(push(stack), load), count_up(), go_to("push")}, "load"},
        {Cause::restore, {count_from(results(stack))}, "pushed"},
        {Cause::restore, {unless(count, leave)}, "put"},
        {Cause::restore, {count_down(), when_below(count, kept(stack), go_to("reload"))}},
        {Cause::restore, {set(from_bottom(stack), displaced(stack)), go_to("put")}},
        {Cause::restore, {set(from_bottom(stack), load), go_to("put")}, "reload"}}, stack);
}

/// Follows `count` static links from the running frame, into `outer`.
constexpr Order follow_chain(Tables& t) {
    const auto follow = [](Value from) { return set(outer, at_offset(frame::static_link, read_stack_word(from))); };
    return t.subroutine("follow the static chain", {
        {Cause::static_chain, {unless(count, leave)}},
        {Cause::static_chain, {follow(fp), count_down(), unless(count, leave)}},
        {Cause::static_chain, {follow(outer), count_down(), when(count, go_to("more"))}, "more"}});
}

inline constexpr Order take_header = set(header, fetch_header(procedure));
inline constexpr Order take_frame = set(fp, allocate(frame_bytes));

/// The three calls of one kind. `measure` follows the header's arrival, and `enter` takes the frame.
constexpr void call_routines(Tables& t, std::array<Opcode, 3> opcodes, const Order& follow, const Order& enter, const auto&... measure) {
    const Order link = set(links_pc, pc);
    const Order link_statically = at_offset(frame::static_link, write_stack_word(fp, outer));
    t.instruction(opcodes[0], {
        {Cause::call, {link, set(links_fp, fp), set(procedure, operand), take_header, measure...}},
        {Cause::call, {enter}},
        {Cause::call, {report_call(procedure)}}});
    t.instruction(opcodes[1], {
        {Cause::static_chain, {count_from(operand2)}},
        {Cause::static_chain, {follow}},
        {Cause::call, {unless(operand2, set(outer, fp)), link, set(links_fp, fp), set(procedure, operand), take_header, measure...}},
        {Cause::call, {enter}},
        {Cause::static_chain, {link_statically}},
        {Cause::call, {report_call(procedure)}}});
    t.instruction(opcodes[2], {
        {Cause::call, {set(procedure, a0), set(outer, a1), pop_many.on(a, 2U)}},
        {Cause::call, {link, set(links_fp, fp), take_header, measure...}},
        {Cause::call, {enter}},
        {Cause::static_chain, {link_statically}},
        {Cause::call, {report_call(procedure)}}});
}

constexpr void entry_routines(Tables& t) {
    const Order follow = follow_chain(t);
    t.instruction(Opcode::frame, {
        {Cause::static_chain, {count_from(operand)}},
        {Cause::static_chain, {follow}},
        {Cause::static_chain, {unless(operand, set(outer, fp)), set(push(a), outer)}}});

    const Order enter = t.subroutine("enter", {
        {Cause::call, {open_windows(), take_frame}},
        {Cause::call, {note_spills(), at_offset(frame::links, write_stack_line(fp, links))}},
        {Cause::call, {at_offset(frame::windows, write_stack_line(fp, windows))}}});
    call_routines(t, {Opcode::call, Opcode::call_nested, Opcode::call_indirect}, follow, enter,
                  set(windows, kept_windows()));

    const std::array saves = {save_words(t, z), save_words(t, r), save_words(t, a)};
    const Order save_and_enter = t.subroutine("save and enter", {
        {Cause::save, {saves[z]}},
        {Cause::save, {saves[r]}},
        {Cause::save, {saves[a]}},
        {Cause::call, {enter}}});
    call_routines(t, {Opcode::save_call, Opcode::save_call_nested, Opcode::save_call_indirect}, follow, save_and_enter,
                  set(windows, saved_windows()), set(address, allocate(saved_bytes)));

    t.entries.start = t.subroutine("start", {
        {Cause::call, {set(sp, sum(segment, Segment::first_frame)), set(procedure, pc), take_header}},
        {Cause::call, {open_windows(), take_frame}},
        {Cause::call, {set(shape_size, segment_size), set(shape_process, 1U), at_offset(Segment::shape, write_stack_line(segment, shape))}},
        {Cause::call, {start_slice(), report_start(procedure)}}}).where;
}

constexpr void exit_routines(Tables& t) {
    const Order read_links = set(links, at_offset(frame::links, read_stack_line(fp)));
    const Order read_windows = set(windows, at_offset(frame::windows, read_stack_line(fp)));
    std::array<Order, 3> sinks;
    std::array<Order, 3> restores;
    for (const std::size_t stack : all_stacks) {
        sinks[stack] = close_gap(t, "sink $ results", stack, results(stack), Cause::ret);
        restores[stack] = restore_words(t, stack);
    }
    t.instruction(Opcode::ret, {
        {Cause::ret, {unless(level, go_to("outermost"))}},
        {Cause::ret, {sinks[z]}},
        {Cause::ret, {sinks[r]}},
        {Cause::ret, {sinks[a]}},
        {Cause::ret, {read_links}},
        {Cause::ret, {read_windows}},
        {Cause::ret, {check_links(), close_frame(), reopen_windows(), set(pc, links_pc), set(address, sp),
                      unless(is_saved, go_to("done"))}},
        {Cause::restore, {restores[z]}},
        {Cause::restore, {restores[r]}},
        {Cause::restore, {restores[a]}},
        {Cause::ret, {report_return(), leave}, "done"},
        {Cause::ret, {call(t.entries.end_process)}, "outermost"}});

    // It walks the dynamic chain to count the words to drop, so those that were spilled are not read.
    const Order close_walked = when_unequal(links_fp, fp, close_frame());
    t.instruction(Opcode::unwind, {
        {Cause::ret, {set(address, a0), set(links_fp, fp), set(windows, own_windows()), set(words, 0U), set(words_a, 0U), tally()}},
        {Cause::ret, {when_equal(links_fp, address, go_to("done"))}, "more"},
        {Cause::ret, {close_walked, unless(level, fault_frame(address)), read_links}},
        {Cause::ret, {read_windows, tally()}},
        {Cause::ret, {check_links(), go_to("more")}},
        {Cause::ret, {close_walked, set(pc, operand), drop_tallied(), report_unwind()}, "done"}});
}

// clang-format on

constexpr void call_routines(Tables& t) {
    t.family = Family::calls;
    entry_routines(t);
    exit_routines(t);
}

} // namespace callsim::samson::micro
