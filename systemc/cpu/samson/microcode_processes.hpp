#pragma once

#include "callsim/cpu/samson/frame_operations.hpp"
#include "callsim/cpu/samson/microcode_arithmetic.hpp"

// Coroutines, processes, and the ways in which processes synchronise.
namespace callsim::samson::micro {

// clang-format off

constexpr Word code_of(State kind) {
    return static_cast<Word>(kind);
}

/// A queue is one word: 0, or the last of a ring of contexts.
constexpr Order enqueue_routine(Tables& t, std::string_view name, Value queue, Value who) {
    return t.subroutine(name, {
        {Cause::synchronise, {unless(queue, go_to("alone"))}},
        {Cause::synchronise, {set(latch, read_data_word(queue))}},
        {Cause::synchronise, {write_data_word(queue, who)}},
        {Cause::synchronise, {write_data_word(who, latch), set(queue, who), leave}},
        {Cause::synchronise, {write_data_word(who, who), set(queue, who)}, "alone"}});
}

/// Takes the first into `next`.
constexpr Order dequeue_routine(Tables& t, std::string_view name, Value queue) {
    return t.subroutine(name, {
        {Cause::synchronise, {set(next, read_data_word(queue)), when_equal(next, queue, set(queue, 0U)), unless(queue, leave)}},
        {Cause::synchronise, {set(latch, read_data_word(next))}},
        {Cause::synchronise, {write_data_word(queue, latch)}}});
}

constexpr Order read_record(const Record& it) {
    return set(it.line, read_data_line(it.at));
}
constexpr Order write_record(const Record& it) {
    return write_data_line(it.at, it.line);
}

/// The calls of the subroutines that switch contexts.
struct Switching {
    Order write_descriptor;
    Order suspend_coroutine;
    Order suspend_process;
    Order resume_coroutine;
    Order resume_process;
};

/// Spills every register, and writes the running context's descriptor.
constexpr Order suspend_routine(Tables& t, std::string_view name, State kind, const Order& write_descriptor) {
    return t.subroutine(name, {
        {Cause::context_switch, {set(context, segment), set(state_kind, code_of(kind)), set(state_pc, pc),
                                 set(pointers_fp, fp), set(pointers_sp, sp), set(windows, own_windows()), flush(),
                                 set(words_z, stored(z)), set(words_r, stored(r)), set(words_a, stored(a))}},
        {Cause::context_switch, {write_descriptor}}});
}

constexpr Switching switching_routines(Tables& t) {
    constexpr Cause cause = Cause::context_switch;
    const auto put = [](Word offset, Value line) { return at_offset(offset, write_stack_line(context, line)); };
    const auto get = [](Value line, Word offset) { return set(line, at_offset(offset, read_stack_line(next))); };
    const Order write_descriptor = t.subroutine("write the descriptor", {
        {cause, {put(Segment::state, state)}},
        {cause, {put(Segment::pointers, pointers)}},
        {cause, {put(Segment::windows, windows)}},
        {cause, {put(Segment::words, words)}},
        {cause, {put(Segment::words + line_bytes, words_a)}}});

    // It fills only the window of the procedure that goes on.
    const auto resume_routine = [&](std::string_view name, State expected) {
        return t.subroutine(name, {
            {cause, {get(state, Segment::state)}},
            {cause, {check_state(code_of(expected)), get(pointers, Segment::pointers)}},
            {cause, {get(windows, Segment::windows)}},
            {cause, {get(words, Segment::words)}},
            {cause, {get(words_a, Segment::words + line_bytes)}},
            {cause, {get(shape, Segment::shape)}},
            {cause, {at_offset(Segment::state, write_stack_line(next, code_of(State::running)))}},
            {cause, {enter_segment(next, shape_size), set(fp, pointers_fp), set(sp, pointers_sp), set(pc, state_pc),
                     adopt(), report_switch()}}});
    };
    return {write_descriptor,
            suspend_routine(t, "suspend a coroutine", State::suspended, write_descriptor),
            suspend_routine(t, "suspend a process", State::queued, write_descriptor),
            resume_routine("resume a coroutine", State::suspended),
            resume_routine("resume a process", State::queued)};
}

/// The new context finds its arguments as if it had spilled them.
constexpr Order hand_over(Tables& t, std::size_t stack) {
    const Operation& write = stack == r ? write_spill_line : write_spill_word;
    return t.subroutine("hand over $", {
        {Cause::context_switch, {count_from(arguments(stack)), unless(count, leave)}},
        {Cause::context_switch, {count_down(), write(spill_slot(stack), numbered(stack, 0)), pop.on(stack),
                                 when(count, go_to("more"))}, "more"}}, stack);
}

constexpr void context_routines(Tables& t, const Switching& switching) {
    constexpr Cause cause = Cause::context_switch;
    const std::array hands = {hand_over(t, z), hand_over(t, r), hand_over(t, a)};
    const auto create = [&](std::string_view name, State kind) {
        return t.subroutine(name, {
            {cause, {set(context, a0), set(shape_size, z0), pop.on(a), pop.on(z), set(shape_process, kind == State::queued ? 1U : 0U),
                     set(state_kind, code_of(kind)), set(state_pc, sum(operand, line_bytes))}},
            {cause, {set(header, read_code_line(operand)), set(pointers_fp, sum(context, Segment::first_frame))}},
            {cause, {check_header(operand), check_room()}},
            {cause, {hands[z]}},
            {cause, {hands[r]}},
            {cause, {hands[a]}},
            {cause, {at_offset(Segment::shape, write_stack_line(context, shape)), set(pointers_sp, sum(pointers_fp, header_bytes)),
                     set(windows, first_windows), set(words_z, arguments(z)), set(words_r, arguments(r)), set(words_a, arguments(a))}},
            {cause, {switching.write_descriptor}}});
    };
    const Order create_coroutine = create("create a coroutine", State::suspended);
    const Order create_process = create("create a process", State::queued);
    const Order make_ready = enqueue_routine(t, "make the new one ready", ready, context);
    t.instruction(Opcode::create, {{cause, {create_coroutine}}});
    t.instruction(Opcode::spawn, {
        {cause, {create_process}},
        {Cause::synchronise, {make_ready}},
        {Cause::synchronise, {add_process()}}});
    in_one_step(t, Opcode::self, set(push(a), segment));
    t.instruction(Opcode::transfer, {
        {cause, {set(next, a0), pop.on(a)}},
        {cause, {report_transfer()}},
        {cause, {switching.suspend_coroutine}},
        {cause, {switching.resume_coroutine}}});
}

/// The calls of the subroutines on one record's queue.
struct Queueing {
    Order dequeue;
    Order wake; ///< makes the first that waits ready, and leaves it in `next`
    Order wait{};
};

constexpr Queueing waking_routines(Tables& t, const Record& it, std::string_view take, std::string_view wake, const Order& make_ready) {
    const Order first = dequeue_routine(t, take, it.queue);
    return {first, t.subroutine(wake, {
        {Cause::synchronise, {unless(it.queue, leave)}},
        {Cause::synchronise, {first}},
        {Cause::synchronise, {when(next, make_ready)}}})};
}

inline constexpr Order count_signal = unless(next, set(record.value, checked_sum(record.value, 1U)));

/// Returns the call of the subroutine that sets the running process aside, and runs the next.
constexpr Order scheduling_routines(Tables& t, const Switching& switching, const Order& wake_record) {
    constexpr Cause cause = Cause::synchronise;
    // The queue is a ring, so whoever is linked behind its last is its first: the woken one is next.
    const Order signal_line = t.subroutine("signal the line's semaphore", {
        {cause, {set(record.at, take_interrupt()), set(left, ready)}},
        {cause, {read_record(record), set(next, 0U)}},
        {cause, {wake_record}},
        {cause, {count_signal, write_record(record), when(left, set(ready, left))}}});
    const Order first_ready = dequeue_routine(t, "take the first that is ready", ready);
    const Order dispatch = t.subroutine("dispatch", {
        {cause, {when(ready, go_to("run"))}, "again"},
        {cause, {unless(has_interrupts, fault_deadlock())}},
        {Cause::idle, {await_interrupt()}},
        {cause, {signal_line}},
        {cause, {go_to("again")}},
        {cause, {report_dispatch()}, "run"},
        {cause, {first_ready}},
        {Cause::context_switch, {switching.resume_process}},
        {cause, {start_slice()}}});
    const Order step_aside = t.subroutine("step aside", {
        {Cause::context_switch, {switching.suspend_process}},
        {cause, {dispatch}}});

    const Order stay_ready = enqueue_routine(t, "stay ready", ready, segment);
    const Order take_turns = t.subroutine("take turns", {{cause, {stay_ready}}, {cause, {step_aside}}});
    t.entries.take_turns = take_turns.where;
    t.entries.interrupt = t.subroutine("interrupt", {{cause, {signal_line}}, {cause, {when(next, take_turns)}}}).where;
    t.instruction(Opcode::yield, {{cause, {set(latch, ready)}}, {cause, {when(latch, take_turns)}}});

    t.entries.end_process = t.subroutine("end the process", {
        {Cause::ret, {set(shape, at_offset(Segment::shape, read_stack_line(segment)))}},
        {Cause::ret, {unless(shape_process, fault_coroutine()), at_offset(Segment::state, write_stack_line(segment, code_of(State::ended))),
                      remove_process(), unless(processes, halt())}},
        {cause, {when(processes, dispatch)}}}).where;
    return step_aside;
}

constexpr Order wait_routine(Tables& t, const Record& it, std::string_view join, std::string_view name, const Order& step_aside) {
    const Order join_queue = enqueue_routine(t, join, it.queue, segment);
    return t.subroutine(name, {
        {Cause::synchronise, {join_queue}},
        {Cause::synchronise, {write_record(it)}},
        {Cause::synchronise, {step_aside}}});
}

constexpr void semaphore_routines(Tables& t, const Queueing& on_record) {
    constexpr Cause cause = Cause::synchronise;
    t.instruction(Opcode::wait, {
        {cause, {set(record.at, a0), pop.on(a)}},
        {cause, {read_record(record), unless(record.value, go_to("wait"))}},
        {cause, {set(record.value, checked_difference(record.value, 1U)), write_record(record), leave}},
        {cause, {on_record.wait}, "wait"}});
    t.instruction(Opcode::signal, {
        {cause, {set(record.at, a0), pop.on(a)}},
        {cause, {read_record(record), set(next, 0U)}},
        {cause, {on_record.wake}},
        {cause, {count_signal, write_record(record)}}});

    // Test-and-set. A failed attempt repeats the instruction, so the timer can end the spinning.
    t.instruction(Opcode::lock, {
        {cause, {set(address, a0), set(flag, read_locked_word(address))}},
        {cause, {write_data_word(address, 1U), when(flag, report_spin()), when(flag, set(pc, instruction)), unless(flag, pop.on(a))}}});
    t.instruction(Opcode::unlock, {
        {cause, {set(address, a0), pop.on(a)}},
        {cause, {write_data_word(address, 0U)}}});
}

/// A monitor's value is the context that holds it.
constexpr void monitor_routines(Tables& t, const Queueing& on_record, const Queueing& on_other) {
    constexpr Cause cause = Cause::synchronise;
    const Order read_held = t.subroutine("read the held monitor", {
        {cause, {set(other.at, a0), pop.on(a)}},
        {cause, {read_record(other), set(next, 0U)}},
        {cause, {when_unequal(other.value, segment, fault_monitor(other.at))}}});
    const Order give_up = t.subroutine("give up the monitor", {
        {cause, {read_held}},
        {cause, {on_other.wake}},
        {cause, {set(other.value, next), write_record(other)}}});
    const Order pass_on = enqueue_routine(t, "queue it on other", other.queue, next);

    t.instruction(Opcode::take, {
        {cause, {set(record.at, a0), pop.on(a)}},
        {cause, {read_record(record), when(record.value, go_to("wait"))}},
        {cause, {set(record.value, segment), write_record(record), leave}},
        {cause, {on_record.wait}, "wait"}});
    t.instruction(Opcode::give, {{cause, {give_up}}});
    t.instruction(Opcode::await, {
        {cause, {set(record.at, a0), pop.on(a)}},
        {cause, {read_record(record)}},
        {cause, {give_up}},
        {cause, {on_record.wait}}});
    // The one that waited goes on when the monitor next falls to it.
    t.instruction(Opcode::notify, {
        {cause, {set(record.at, a0), pop.on(a)}},
        {cause, {read_record(record)}},
        {cause, {read_held}},
        {cause, {unless(record.queue, leave)}},
        {cause, {on_record.dequeue}},
        {cause, {pass_on}},
        {cause, {write_record(record)}},
        {cause, {write_record(other)}}});
}

/// A mailbox is two records: whether it is full, with the senders that wait, and then the message,
/// with the receivers. One that has to wait keeps its operands, and tries again when it is woken.
constexpr void mailbox_routine(Tables& t, Opcode opcode, const Queueing& own, const Queueing& partners, const auto&... move) {
    constexpr Cause cause = Cause::synchronise;
    const bool sends = opcode == Opcode::send;
    const auto if_blocked = [sends](const Order& order) { return sends ? when(record.value, order) : unless(record.value, order); };
    t.instruction(opcode, {
        {cause, {set(record.at, a0), read_record(record)}},
        {cause, {set(other.line, at_offset(line_bytes, read_data_line(record.at))), set(other.at, sum(record.at, line_bytes)),
                 if_blocked(set(pc, instruction)), if_blocked(go_to("wait"))}},
        {cause, {move..., pop.on(a), set(record.value, sends ? 1U : 0U)}},
        {cause, {partners.wake}},
        {cause, {write_record(record)}},
        {cause, {write_record(other), leave}},
        {cause, {own.wait}, "wait"}});
}

constexpr void process_routines(Tables& t) {
    t.family = Family::processes;
    const Switching switching = switching_routines(t);
    context_routines(t, switching);

    const Order make_ready = enqueue_routine(t, "make it ready", ready, next);
    Queueing on_record = waking_routines(t, record, "take the first on record", "wake on record", make_ready);
    Queueing on_other = waking_routines(t, other, "take the first on other", "wake on other", make_ready);
    const Order step_aside = scheduling_routines(t, switching, on_record.wake);
    on_record.wait = wait_routine(t, record, "queue on record", "wait on record", step_aside);
    on_other.wait = wait_routine(t, other, "queue on other", "wait on other", step_aside);

    semaphore_routines(t, on_record);
    monitor_routines(t, on_record, on_other);
    mailbox_routine(t, Opcode::send, on_record, on_other, set(other.value, z0), pop.on(z));
    mailbox_routine(t, Opcode::receive, on_other, on_record, set(push(z), other.value));
}

// clang-format on

} // namespace callsim::samson::micro
