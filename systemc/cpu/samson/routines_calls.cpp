// Calls, returns and jumps out of procedures.

#include "callsim/cpu/samson/caller_windows.hpp"
#include "callsim/cpu/samson/control_store.hpp"
#include "callsim/cpu/samson/fault.hpp"

#include <fmt/format.h>

namespace callsim::samson {
namespace {

using EventKind = ControlEvent::Kind;

Datapath::Access frame_line(Word address, Cause cause) {
    return {address, line_bytes, Traffic::stack, cause};
}

Datapath::Access static_link_of(Word frame_address) {
    return {frame_address + frame::static_link, 4, Traffic::stack, Cause::static_chain};
}

/// The words of the window that lie under its top ones.
unsigned words_under(regstack::RegisterStack& stack, unsigned top) {
    const unsigned live = stack.window().live;
    if (top > live) [[unlikely]] {
        stack.pop(top); // The unit refuses this, and describes the underflow.
    }
    return live - top;
}

/// Drops the words under the top ones, which move down a cycle each.
void close_gap(Datapath& d, regstack::RegisterStack& stack, unsigned top, Cause cause) {
    const unsigned gap = words_under(stack, top);
    if (gap != 0 && top == 0) {
        stack.pop(gap);
        d.step(cause, "drop the window");
    }
    for (unsigned number = top; gap != 0 && number-- > 0;) {
        stack.write(number + gap, stack.read(number), number == 0 ? gap : 0);
        d.step(cause, "move a word down");
    }
}

void save_registers(Datapath& d, const CallerWindows& caller, const Depths& arguments) {
    const Word area = d.frames.allocate(caller.saved_bytes());
    for (const std::size_t index : all_stacks) {
        regstack::RegisterStack& stack = d.stacks[index];
        const unsigned live = caller.kept[index] + arguments[index];
        for (unsigned place = 0; place < caller.kept[index]; ++place) {
            ++d.frames.saved_words;
            d.store(caller.saved_word(area, index, place, Cause::save),
                    stack.read(live - 1 - place), "save a register");
        }
        close_gap(d, stack, arguments[index], Cause::save);
    }
}

/// Puts the saved words back under the results. The places above the results are pushed first,
/// and then the others are overwritten from the top down, so no result is lost before it moves.
void restore_registers(Datapath& d, const CallerWindows& caller, std::size_t index,
                       unsigned results) {
    regstack::RegisterStack& stack = d.stacks[index];
    const unsigned kept = caller.kept[index];
    const auto word_for = [&](unsigned place, unsigned live) {
        return place < kept ? d.read(caller.saved_word(d.frames.sp, index, place, Cause::restore))
                            : stack.read(live - 1 - (place - kept));
    };
    for (unsigned place = results; place < kept + results; ++place) {
        stack.push(word_for(place, place));
        d.step(Cause::restore, "push a saved word or a result");
    }
    for (unsigned place = results; kept != 0 && place-- > 0;) {
        stack.write(kept + results - 1 - place, word_for(place, kept + results));
        d.step(Cause::restore, "put back a saved word or a result");
    }
}

Header fetch_header(Datapath& d, Word procedure) {
    d.fetch.jump(procedure);
    return checked_header(d.fetch.take_line(), procedure);
}

/// The cycle in which the stacks check the need; they stall it for as long as they spill.
void open_frame(Datapath& d, const Header& header) {
    for (const std::size_t stack : all_stacks) {
        d.stacks[stack].call({header.arguments[stack], header.need[stack]});
    }
    d.frames.fp = d.frames.allocate(std::max(header.frame_bytes, frame::first_local));
    d.step(Cause::call, "check the need; fp <- sp; sp <- sp + frame");
}

void enter(Datapath& d, Word procedure, std::optional<Word> static_link, bool saves) {
    const Pair links{d.fetch.pc(), d.frames.fp};
    const Header header = fetch_header(d, procedure);
    CallerWindows caller{.is_saved = saves};
    for (const std::size_t stack : all_stacks) {
        caller.kept[stack] = words_under(d.stacks[stack], header.arguments[stack]);
        caller.need[stack] = d.stacks[stack].window().need;
    }
    if (saves) {
        save_registers(d, caller, header.arguments);
    }
    open_frame(d, header);
    for (const std::size_t stack : all_stacks) {
        caller.spilled[stack] = std::min(d.stacks[stack].saved(), max_need);
    }
    const Word fp = d.frames.fp;
    d.store(frame_line(fp + frame::links, Cause::call), links.line(), "link the dynamic chain");
    d.store(frame_line(fp + frame::windows, Cause::call), caller.line(), "note the windows");
    if (static_link) {
        d.store(static_link_of(fp), *static_link, "link the static chain");
    }
    ++d.frames.calls;
    d.announce({EventKind::call, 0, procedure, d.frames.level(), header.need[int_stack]});
}

Word outer_frame(Datapath& d, unsigned hops) {
    Word outer = d.frames.fp;
    for (; hops != 0; --hops) {
        outer = static_cast<Word>(d.load(static_link_of(outer), "follow the static chain"));
    }
    return outer;
}

void push_frame(Datapath& d) {
    d.addresses.push(outer_frame(d, d.operand()));
    d.step(Cause::static_chain, "push the frame");
}

template <bool Saves>
void call_global(Datapath& d) {
    enter(d, d.operand(), std::nullopt, Saves);
}

template <bool Saves>
void call_inner(Datapath& d) {
    enter(d, d.operand(0), outer_frame(d, d.operand(1)), Saves);
}

template <bool Saves>
void call_parameter(Datapath& d) {
    const Word procedure = d.address(0);
    const Word static_link = d.address(1);
    d.addresses.pop(2);
    d.step(Cause::call, "pop the procedure and its static link");
    enter(d, procedure, static_link, Saves);
}

/// Takes the running frame off the procedure stack.
CallerWindows close_frame(Datapath& d, Word callers_frame) {
    const auto caller = CallerWindows::from(
        d.load(frame_line(d.frames.fp + frame::windows, Cause::ret), "read the caller's windows"));
    if (callers_frame >= d.frames.fp ||
        callers_frame < d.frames.segment.base + Segment::first_frame) {
        throw Fault{fmt::format("the frame at {:08X} has been overwritten", d.frames.fp)};
    }
    d.frames.sp = d.frames.fp - caller.saved_bytes();
    d.frames.fp = callers_frame;
    return caller;
}

Pair read_links(Datapath& d) {
    return Pair::from(
        d.load(frame_line(d.frames.fp + frame::links, Cause::ret), "read the dynamic chain"));
}

void return_to_caller(Datapath& d) {
    if (d.frames.level() == 0) {
        return end_process(d);
    }
    const Depths results = unpack(d.operand(), result_bits);
    for (const std::size_t stack : all_stacks) {
        close_gap(d, d.stacks[stack], results[stack], Cause::ret);
    }
    const auto [return_address, callers_frame] = read_links(d);
    const CallerWindows caller = close_frame(d, callers_frame);
    for (const std::size_t stack : all_stacks) {
        d.stacks[stack].ret({caller.on_stack(stack) + results[stack], caller.need[stack]},
                            caller.spilled[stack]);
    }
    d.fetch.jump(return_address);
    d.step(Cause::ret, "make the caller's words resident; pc <- return address");
    for (std::size_t stack = 0; caller.is_saved && stack < all_stacks.size(); ++stack) {
        restore_registers(d, caller, stack, results[stack]);
    }
    d.announce({EventKind::ret, 0, return_address, d.frames.level()});
}

/// Walks the dynamic chain to count the words to drop, so those that were spilled are not read.
void unwind_to_frame(Datapath& d) {
    const Word target = d.address();
    d.step(Cause::ret, "latch <- a0");
    std::array<regstack::StackSet::Unwinding, 3> unwindings;
    for (const std::size_t stack : all_stacks) {
        const regstack::Window window = d.stacks[stack].window();
        unwindings[stack] = {window.live, {0, window.need}};
    }
    while (d.frames.fp != target) {
        if (d.frames.level() == 0) {
            throw Fault{fmt::format("no active procedure has its frame at {:08X}", target)};
        }
        const CallerWindows caller = close_frame(d, read_links(d).high);
        for (const std::size_t stack : all_stacks) {
            unwindings[stack].drop += caller.on_stack(stack);
            unwindings[stack].window.need = caller.need[stack];
        }
    }
    d.fetch.jump(d.operand());
    d.note("drop the words of all those frames; pc <- target");
    d.stacks.unwind(unwindings, Cause::ret);
    d.announce({EventKind::unwind, 0, d.operand(), d.frames.level()});
}

} // namespace

Header checked_header(std::uint64_t line, Word address) {
    if (!Header::is_header(line)) [[unlikely]] {
        throw Fault{fmt::format("there is no procedure at {:08X}", address)};
    }
    return Header::from(line);
}

void boot(Datapath& d) {
    d.frames.sp = d.frames.segment.base + Segment::first_frame;
    const Word procedure = d.fetch.pc();
    const Header header = fetch_header(d, procedure);
    open_frame(d, header);
    d.store(frame_line(d.frames.segment.base + Segment::shape, Cause::call),
            Pair{d.frames.segment.size, 1}.line(), "describe the first process");
    d.scheduler.start_slice(d.now());
    d.announce({EventKind::context_switch, 0, procedure, 0, header.need[int_stack]});
}

void add_call_routines(ControlStore& routines) {
    routines[Opcode::call] = call_global<false>;
    routines[Opcode::call_nested] = call_inner<false>;
    routines[Opcode::call_indirect] = call_parameter<false>;
    routines[Opcode::save_call] = call_global<true>;
    routines[Opcode::save_call_nested] = call_inner<true>;
    routines[Opcode::save_call_indirect] = call_parameter<true>;
    routines[Opcode::ret] = return_to_caller;
    routines[Opcode::unwind] = unwind_to_frame;
    routines[Opcode::frame] = push_frame;
}

} // namespace callsim::samson
