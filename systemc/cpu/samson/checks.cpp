#include "callsim/cpu/samson/checks.hpp"

#include "callsim/cpu/samson/contexts.hpp"
#include "callsim/cpu/samson/control_store.hpp"
#include "callsim/cpu/samson/fault.hpp"

#include <fmt/format.h>

namespace callsim::samson {

Header checked_header(std::uint64_t line, Word address) {
    if (!Header::is_header(line)) [[unlikely]] {
        throw Fault{fmt::format("there is no procedure at {:08X}", address)};
    }
    return Header::from(line);
}

namespace micro::acts {
namespace {

std::int32_t with_sign(Data data) {
    return static_cast<std::int32_t>(data);
}

void refuse_negative(const char* what, Data bytes) {
    if (with_sign(bytes) < 0) {
        throw Fault{fmt::format("{} cannot have {} bytes", what, with_sign(bytes))};
    }
}

} // namespace

void fault_range(Datapath& /*d*/, In in) {
    throw Fault{fmt::format("range check: {} is not in {}..{}", with_sign(in.a), with_sign(in.b),
                            with_sign(in.c))};
}

void fault_nil(Datapath& /*d*/, In /*in*/) {
    throw Fault{"nil pointer"};
}

void fault_expected(Datapath& /*d*/, In in) {
    throw Fault{
        fmt::format("check failed: expected {}, but found {}", with_sign(in.a), with_sign(in.b))};
}

void fault_text(Datapath& d, In in) {
    constexpr std::size_t longest_message = 200;
    std::string message;
    for (Word at = low_word(in.a); message.size() < longest_message; ++at) {
        const std::uint64_t byte = d.bus.port.peek(at, 1).value_or(0);
        if (byte < ' ') {
            break;
        }
        message += static_cast<char>(byte);
    }
    throw Fault{message.empty() ? "the program has failed" : message};
}

void fault_opcode(Datapath& d, In /*in*/) {
    throw Fault{d.bus.port.peek(d.instruction_address, 1) == Header::mark
                    ? "a procedure was entered without a call"
                    : "this is not an instruction"};
}

void fault_frame(Datapath& /*d*/, In in) {
    throw Fault{fmt::format("no active procedure has its frame at {:08X}", in.a)};
}

void fault_coroutine(Datapath& /*d*/, In /*in*/) {
    throw Fault{"a coroutine has returned; it can leave only by TRANSFER"};
}

void fault_monitor(Datapath& /*d*/, In in) {
    throw Fault{fmt::format("this process does not hold the monitor at {:08X}", in.a)};
}

void fault_deadlock(Datapath& d, In /*in*/) {
    d.scheduler.deadlock("waiting");
}

void check_block(Datapath& /*d*/, In in) {
    refuse_negative("a block", in.a);
}

void check_array(Datapath& /*d*/, In in) {
    refuse_negative("an array", in.a);
}

void check_release(Datapath& d, In in) {
    const Word top = low_word(in.a);
    if (top < d.frames.fp + frame::first_local || top > d.frames.sp || top % line_bytes != 0) {
        throw Fault{fmt::format("{:08X} is not from an ALLOC of this procedure", top)};
    }
}

void check_links(Datapath& d, In /*in*/) {
    const Word callers_frame = Pair::from(d.latches[links_latch]).high;
    if (callers_frame >= d.frames.fp ||
        callers_frame < d.frames.segment.base + Segment::first_frame) [[unlikely]] {
        throw Fault{fmt::format("the frame at {:08X} has been overwritten", d.frames.fp)};
    }
}

void check_header(Datapath& d, In in) {
    checked_header(d.latches[header_latch], low_word(in.a));
}

void check_room(Datapath& d, In /*in*/) {
    const Segment made = new_segment_in(d);
    const Header callee = header_in(d);
    bool fits = made.size >= Segment::least_size && with_sign(made.size) > 0 &&
                made.base + Segment::first_frame + callee.frame_bytes <= made.frame_limit();
    for (const std::size_t stack : all_stacks) {
        const auto [base, limit] = made.spill_area(stack);
        fits = fits && base + Address{callee.need[stack]} * word_bytes(stack) <= limit;
    }
    if (!fits) {
        throw Fault{fmt::format("a segment of {} bytes is too small for this procedure",
                                with_sign(made.size))};
    }
}

void check_state(Datapath& d, In in) {
    const State found{low_word(d.latches[state_latch])};
    if (found != State{low_word(in.a)}) {
        const char* why = found == State::ended    ? "has ended"
                          : found == State::queued ? "is a process that waits for its turn"
                                                   : "is not a suspended coroutine or process";
        throw Fault{
            fmt::format("cannot switch: the segment at {:08X} {}", d.latches[next_latch], why)};
    }
}

} // namespace micro::acts
} // namespace callsim::samson
