#pragma once

#include "callsim/cpu/samson/contexts.hpp"
#include "callsim/cpu/samson/control_store.hpp"
#include "callsim/cpu/samson/operations.hpp"

// What is done to frames, windows and contexts, and what observers are told of it.
namespace callsim::samson::micro {
namespace acts {

/// The words of the window that lie under its top ones.
inline unsigned words_under(regstack::RegisterStack& stack, unsigned top) {
    const unsigned depth = stack.window().live;
    if (top > depth) [[unlikely]] {
        stack.pop(top); // The unit refuses this, and describes the underflow.
    }
    return depth - top;
}

inline Depths words_in(const Datapath& d) {
    const Pair first = Pair::from(d.latches[words_latch]);
    return {first.low, first.high, low_word(d.latches[address_words_latch])};
}

inline Data windows_under(Datapath& d, const Depths& top, bool saves) {
    CallerWindows caller{.is_saved = saves};
    for (const std::size_t stack : all_stacks) {
        caller.kept[stack] = words_under(d.stacks[stack], top[stack]);
        caller.need[stack] = d.stacks[stack].window().need;
    }
    return caller.line();
}

inline Data fetch_header(Datapath& d, In in) {
    d.note(Datapath::this_step);
    d.fetch.jump(low_word(in.a));
    const Data line = d.fetch.take_line();
    checked_header(line, low_word(in.a));
    return line;
}

/// The stacks stall this cycle for as long as they spill.
inline void open_windows(Datapath& d, In /*in*/) {
    const Header callee = header_in(d);
    for (const std::size_t stack : all_stacks) {
        d.stacks[stack].call({callee.arguments[stack], callee.need[stack]});
    }
}

inline void note_spills(Datapath& d, In /*in*/) {
    Depths spilled{};
    for (const std::size_t stack : all_stacks) {
        spilled[stack] = std::min(d.stacks[stack].saved(), max_need);
    }
    d.latches[windows_latch] |= CallerWindows{.spilled = spilled}.line();
}

/// Likewise for as long as they fill.
inline void reopen_windows(Datapath& d, In /*in*/) {
    const CallerWindows caller = windows_in(d);
    const Depths returned = results_in(d);
    for (const std::size_t stack : all_stacks) {
        d.stacks[stack].ret({caller.on_stack(stack) + returned[stack], caller.need[stack]},
                            caller.spilled[stack]);
    }
}

inline void close_frame(Datapath& d, In /*in*/) {
    d.frames.sp = d.frames.fp - windows_in(d).saved_bytes();
    d.frames.fp = Pair::from(d.latches[links_latch]).high;
}

/// Moves one of the top words to the window's bottom. The last one drops what lies above.
inline void sink(Datapath& d, In in) {
    regstack::RegisterStack& stack = d.stacks[in.stack];
    const unsigned gap = words_under(stack, register_number(in.b));
    const unsigned number = register_number(in.a);
    stack.write(register_number(number + gap), stack.read(number), number == 0 ? gap : 0);
}

inline void tally(Datapath& d, In /*in*/) {
    Depths total = words_in(d);
    for (const std::size_t stack : all_stacks) {
        total[stack] += windows_in(d).on_stack(stack);
    }
    d.latches[words_latch] = Pair{total[z], total[r]}.line();
    d.latches[address_words_latch] = total[a];
}

inline void drop_tallied(Datapath& d, In in) {
    std::array<regstack::StackSet::Unwinding, 3> unwindings;
    for (const std::size_t stack : all_stacks) {
        unwindings[stack] = {words_in(d)[stack], {0, windows_in(d).need[stack]}};
    }
    d.note(Datapath::this_step);
    d.stacks.unwind(unwindings, in.cause);
}

inline void flush(Datapath& d, In in) {
    d.note(Datapath::this_step);
    d.stacks.flush(in.cause);
}

inline void enter_segment(Datapath& d, In in) {
    d.frames.segment = {low_word(in.a), low_word(in.b)};
}

inline void adopt(Datapath& d, In in) {
    std::array<regstack::StackSet::Context, 3> stacks;
    for (const std::size_t stack : all_stacks) {
        stacks[stack] = {d.frames.segment.spill_area(stack),
                         words_in(d)[stack],
                         {windows_in(d).kept[stack], windows_in(d).need[stack]}};
    }
    d.note(Datapath::this_step);
    d.stacks.adopt(stacks, in.cause);
}

inline void await_interrupt(Datapath& d, In /*in*/) {
    d.await_interrupt();
}

template <ControlEvent::Kind Kind>
void announce_entry(Datapath& d, In in) {
    d.frames.calls += Kind == ControlEvent::Kind::call ? 1 : 0;
    d.announce({Kind, 0, low_word(in.a), d.frames.level(), header_in(d).need[z]});
}

template <ControlEvent::Kind Kind>
void announce_exit(Datapath& d, In /*in*/) {
    d.announce({Kind, 0, d.fetch.pc(), d.frames.level()});
}

inline void announce_switch(Datapath& d, In /*in*/) {
    const bool is_new = (d.latches[windows_latch] & is_new_bit) != 0;
    d.announce({.kind = ControlEvent::Kind::context_switch,
                .cycle = 0,
                .target = d.fetch.pc() - (is_new ? line_bytes : 0),
                .level = d.frames.segment.base ^ d.frames.first_base(), // the first is known as 0
                .need = is_new ? windows_in(d).need[z] : 0,
                .is_new = is_new});
}

inline void start_slice(Datapath& d, In /*in*/) {
    d.scheduler.start_slice(d.now());
}

template <int Change>
void change_processes(Datapath& d, In /*in*/) {
    d.scheduler.processes += Change;
}

template <auto Unit, auto Figure>
void increment(Datapath& d, In /*in*/) {
    ++(d.*Unit.*Figure);
}

} // namespace acts

inline constexpr unsigned sees_all = sees_stack | on_all_stacks;
inline constexpr unsigned commands_all = commands_stack | on_all_stacks;

// clang-format off
inline constexpr Operation fetch_header{"fetch header [{}]", uses_bus | ends_step | gives_value, acts::fetch_header};
inline constexpr Operation allocate{"allocate({})", uses_frame_adder | gives_value,
    [](Datapath& d, In in) -> Data { return d.frames.allocate(low_word(in.a)); }};
inline constexpr Operation close_frame = action<acts::close_frame>("close the frame", uses_frame_adder);

inline constexpr Operation own_windows{"own windows", sees_all | gives_value,
    [](Datapath& d, In) { return acts::windows_under(d, {}, false); }};
inline constexpr Operation kept_windows{"windows to keep", sees_all | gives_value,
    [](Datapath& d, In) { return acts::windows_under(d, header_in(d).arguments, false); }};
inline constexpr Operation saved_windows{"windows to save", sees_all | gives_value,
    [](Datapath& d, In) { return acts::windows_under(d, header_in(d).arguments, true); }};
inline constexpr Operation open_windows = action<acts::open_windows>("open the windows", commands_all);
inline constexpr Operation note_spills = action<acts::note_spills>("note the spills", sees_all);
inline constexpr Operation reopen_windows = action<acts::reopen_windows>("reopen the windows", commands_all);
inline constexpr Operation sink = action<acts::sink>("sink $ register {} of {}", reads_stack | commands_stack);
inline constexpr Operation tally = action<acts::tally>("tally the windows", uses_alu);
inline constexpr Operation drop_tallied = action<acts::drop_tallied>("drop the tallied words", commands_all | ends_step);

inline constexpr Operation flush = action<acts::flush>("flush the stacks", commands_all | ends_step);
inline constexpr Operation enter_segment = action<acts::enter_segment>("enter segment({}, {})");
inline constexpr Operation adopt = action<acts::adopt>("adopt the stacks", commands_all | ends_step);
inline constexpr Operation await_interrupt = action<acts::await_interrupt>("wait for an interrupt",
    commands_all | uses_bus | ends_step);
/// The address of the semaphore that the line signals.
inline constexpr Operation take_interrupt{"take the interrupt", gives_value,
    [](Datapath& d, In) -> Data { return d.interrupts.any_raised() ? d.interrupts.take(d.now()) : 0; }};
inline constexpr Operation start_slice = action<acts::start_slice>("start the time slice", takes_no_cycle);
inline constexpr Operation add_process = action<acts::change_processes<1>>("processes up", takes_no_cycle);
inline constexpr Operation remove_process = action<acts::change_processes<-1>>("processes down", takes_no_cycle);

inline constexpr Operation report_call = action<acts::announce_entry<ControlEvent::Kind::call>>("report call({})", takes_no_cycle);
inline constexpr Operation report_start = action<acts::announce_entry<ControlEvent::Kind::context_switch>>("report start({})", takes_no_cycle);
inline constexpr Operation report_return = action<acts::announce_exit<ControlEvent::Kind::ret>>("report return", takes_no_cycle);
inline constexpr Operation report_unwind = action<acts::announce_exit<ControlEvent::Kind::unwind>>("report unwind", takes_no_cycle);
inline constexpr Operation report_switch = action<acts::announce_switch>("report switch", takes_no_cycle);
inline constexpr Operation report_saved_word = action<acts::increment<&Datapath::frames, &FrameUnit::saved_words>>("report saved word", takes_no_cycle);
inline constexpr Operation report_transfer = action<acts::increment<&Datapath::scheduler, &Scheduler::transfers>>("report transfer", takes_no_cycle);
inline constexpr Operation report_dispatch = action<acts::increment<&Datapath::scheduler, &Scheduler::process_switches>>("report dispatch", takes_no_cycle);
inline constexpr Operation report_spin = action<acts::increment<&Datapath::scheduler, &Scheduler::spins>>("report spin", takes_no_cycle);
// clang-format on

} // namespace callsim::samson::micro
