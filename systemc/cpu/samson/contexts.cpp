#include "callsim/cpu/samson/contexts.hpp"

#include "callsim/cpu/samson/control_store.hpp"
#include "callsim/cpu/samson/fault.hpp"

#include <fmt/format.h>

namespace callsim::samson {
namespace {

/// What a context needs to go on.
struct Descriptor {
    State state;
    Word pc;
    Pair pointers;
    Depths live{};
    Depths need{};
    bool is_new = false;
    Depths words{};
};

Datapath::Access descriptor_line(Word context, Word offset) {
    return {context + offset, line_bytes, Traffic::stack, Cause::context_switch};
}

Datapath::Access link_of(Word context) {
    return {context + Segment::queue_link, 4, Traffic::data, Cause::synchronise};
}

void write_descriptor(Datapath& d, Word context, const Descriptor& descriptor) {
    const auto put = [&](Word offset, std::uint64_t line) {
        d.store(descriptor_line(context, offset), line, "write the descriptor");
    };
    put(Segment::state, Pair{static_cast<Word>(descriptor.state), descriptor.pc}.line());
    put(Segment::pointers, descriptor.pointers.line());
    put(Segment::windows, pack(descriptor.live) | pack(descriptor.need) << packed_bits |
                              std::uint64_t{descriptor.is_new} << 63);
    put(Segment::words, Pair{descriptor.words[0], descriptor.words[1]}.line());
    put(Segment::words + line_bytes, descriptor.words[2]);
}

[[noreturn]] void refuse_context(Word context, State state) {
    const char* why = state == State::ended    ? "has ended"
                      : state == State::queued ? "is a process that waits for its turn"
                                               : "is not a suspended coroutine or process";
    throw Fault{fmt::format("cannot switch: the segment at {:08X} {}", context, why)};
}

Descriptor read_descriptor(Datapath& d, Word context, State expected) {
    const auto get = [&](Word offset) {
        return d.load(descriptor_line(context, offset), "read the descriptor");
    };
    const auto [state, pc] = Pair::from(get(Segment::state));
    if (State{state} != expected) {
        refuse_context(context, State{state});
    }
    const Pair pointers = Pair::from(get(Segment::pointers));
    const std::uint64_t windows = get(Segment::windows);
    const Pair words = Pair::from(get(Segment::words));
    return {expected,
            pc,
            pointers,
            unpack(windows),
            unpack(windows >> packed_bits),
            windows >> 63 != 0,
            {words.low, words.high, static_cast<Word>(get(Segment::words + line_bytes))}};
}

void check_room(const Segment& segment, const Header& header) {
    bool fits = segment.size >= Segment::least_size &&
                static_cast<std::int32_t>(segment.size) > 0 &&
                segment.base + Segment::first_frame + header.frame_bytes <= segment.frame_limit();
    for (const std::size_t stack : all_stacks) {
        const auto [base, limit] = segment.spill_area(stack);
        fits = fits && base + Address{header.need[stack]} * word_bytes(stack) <= limit;
    }
    if (!fits) {
        throw Fault{fmt::format("a segment of {} bytes is too small for this procedure",
                                static_cast<int>(segment.size))};
    }
}

/// The new context finds its arguments as if it had spilled them.
void hand_over_arguments(Datapath& d, const Segment& segment, const Depths& arguments) {
    for (const std::size_t stack : all_stacks) {
        const auto base = static_cast<Word>(segment.spill_area(stack).base);
        for (unsigned place = arguments[stack]; place-- > 0;) {
            d.write({base + place * word_bytes(stack), word_bytes(stack), Traffic::spill,
                     Cause::context_switch},
                    d.stacks[stack].read(0));
            d.stacks[stack].pop();
            d.step(Cause::context_switch, "pop an argument");
        }
    }
}

} // namespace

Word create_context(Datapath& d, State state) {
    const Segment segment{d.address(), d.integer()};
    d.addresses.pop();
    d.integers.pop();
    d.step(Cause::context_switch, "pop the segment and its size");
    const Word procedure = d.operand();
    const Header header = checked_header(
        d.load({procedure, line_bytes, Traffic::code, Cause::context_switch}, "read the header"),
        procedure);
    check_room(segment, header);
    hand_over_arguments(d, segment, header.arguments);

    d.store(descriptor_line(segment.base, Segment::shape),
            Pair{segment.size, state == State::queued ? 1U : 0U}.line(), "write the descriptor");
    const Word fp = segment.base + Segment::first_frame;
    write_descriptor(d, segment.base,
                     {state, procedure + line_bytes, Pair{fp, fp + header.frame_bytes},
                      header.arguments, header.need, true, header.arguments});
    return segment.base;
}

void suspend(Datapath& d, State state) {
    Descriptor descriptor{state, d.fetch.pc(), {d.frames.fp, d.frames.sp}};
    for (const std::size_t stack : all_stacks) {
        descriptor.live[stack] = d.stacks[stack].window().live;
        descriptor.need[stack] = d.stacks[stack].window().need;
    }
    d.note("flush the registers");
    d.stacks.flush(Cause::context_switch);
    for (const std::size_t stack : all_stacks) {
        descriptor.words[stack] = d.stacks[stack].stored();
    }
    write_descriptor(d, d.frames.segment.base, descriptor);
}

void resume(Datapath& d, Word context, State expected) {
    const Descriptor descriptor = read_descriptor(d, context, expected);
    const auto size = d.load(descriptor_line(context, Segment::shape), "read the segment's size");
    d.store(descriptor_line(context, Segment::state), static_cast<Word>(State::running),
            "mark it as running");
    d.frames.segment = {context, static_cast<Word>(size)};
    d.frames.fp = descriptor.pointers.low;
    d.frames.sp = descriptor.pointers.high;
    d.fetch.jump(descriptor.pc);

    std::array<regstack::StackSet::Context, 3> stacks;
    for (const std::size_t stack : all_stacks) {
        stacks[stack] = {d.frames.segment.spill_area(stack),
                         descriptor.words[stack],
                         {descriptor.live[stack], descriptor.need[stack]}};
    }
    d.note("adopt its stacks, and fill their windows");
    d.stacks.adopt(stacks, Cause::context_switch);
    d.announce({.kind = ControlEvent::Kind::context_switch,
                .cycle = 0,
                .target = descriptor.pc - (descriptor.is_new ? line_bytes : 0),
                .level = context ^ d.frames.first_base(), // the first is known as 0
                .need = descriptor.is_new ? descriptor.need[int_stack] : 0,
                .is_new = descriptor.is_new});
}

void enqueue(Datapath& d, Word& queue, Word context) {
    Word first = context;
    if (queue != 0) {
        first = static_cast<Word>(d.load(link_of(queue), "find the first in the queue"));
        d.store(link_of(queue), context, "link it behind the last");
    }
    d.store(link_of(context), first, "close the ring");
    queue = context;
}

Word dequeue(Datapath& d, Word& queue) {
    const auto first = static_cast<Word>(d.load(link_of(queue), "find the first in the queue"));
    if (first == queue) {
        queue = 0;
    } else {
        d.store(link_of(queue), d.load(link_of(first), "find the second"), "close the ring");
    }
    return first;
}

} // namespace callsim::samson
