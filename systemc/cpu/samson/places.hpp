#pragma once

#include "callsim/cpu/samson/caller_windows.hpp"
#include "callsim/cpu/samson/micro_step.hpp"

#include <bit>

// The registers, latches, fields and status lines that the micro-program names.
namespace callsim::samson::micro {

constexpr Word low_word(Data data) {
    return static_cast<Word>(data);
}

/// A register's number, or a count of pops, has one byte.
constexpr unsigned register_number(Data data) {
    return std::min<Word>(low_word(data), 0xFF);
}

// Latches.

enum Latch : std::size_t {
    general_latch,
    left_latch,
    right_latch,
    flag_latch,
    address_latch,
    count_latch,
    procedure_latch,
    header_latch,
    links_latch,
    windows_latch,
    outer_latch,
    context_latch,
    next_latch,
    shape_latch,
    state_latch,
    pointers_latch,
    words_latch,
    address_words_latch,
    record_latch,
    record_at_latch,
    other_latch,
    other_at_latch,
    latch_count,
};
static_assert(latch_count == std::tuple_size_v<decltype(Datapath::latches)>);

template <Latch Which>
constexpr Place whole(std::string_view name) {
    return {name, [](Datapath& d, std::size_t, Word) { return d.latches[Which]; },
            [](Datapath& d, std::size_t, Word, Data data) { d.latches[Which] = data; }};
}

template <Latch Which, Word Pair::*Half>
constexpr Place half(std::string_view name) {
    return {
        name,
        [](Datapath& d, std::size_t, Word) -> Data { return Pair::from(d.latches[Which]).*Half; },
        [](Datapath& d, std::size_t, Word, Data data) {
            Pair pair = Pair::from(d.latches[Which]);
            pair.*Half = low_word(data);
            d.latches[Which] = pair.line();
        }};
}

inline constexpr Place latch = whole<general_latch>("latch");
inline constexpr Place left = whole<left_latch>("left");
inline constexpr Place right = whole<right_latch>("right");
inline constexpr Place flag = whole<flag_latch>("flag");
inline constexpr Place address = whole<address_latch>("address");
inline constexpr Place count = whole<count_latch>("count"); ///< the sequencer's loop counter
inline constexpr Place procedure = whole<procedure_latch>("procedure");
inline constexpr Place header = whole<header_latch>("header");
inline constexpr Place links = whole<links_latch>("links");
inline constexpr Place links_pc = half<links_latch, &Pair::low>("links.pc");
inline constexpr Place links_fp = half<links_latch, &Pair::high>("links.fp");
inline constexpr Place windows = whole<windows_latch>("windows");
inline constexpr Place outer = whole<outer_latch>("outer"); ///< a static link

// A context's descriptor. `context` is the one that is written, and `next` the one that is read.
inline constexpr Place context = whole<context_latch>("context");
inline constexpr Place next = whole<next_latch>("next");
inline constexpr Place shape = whole<shape_latch>("shape");
inline constexpr Place shape_size = half<shape_latch, &Pair::low>("shape.size");
inline constexpr Place shape_process = half<shape_latch, &Pair::high>("shape.process");
inline constexpr Place state = whole<state_latch>("state");
inline constexpr Place state_kind = half<state_latch, &Pair::low>("state.kind");
inline constexpr Place state_pc = half<state_latch, &Pair::high>("state.pc");
inline constexpr Place pointers = whole<pointers_latch>("pointers");
inline constexpr Place pointers_fp = half<pointers_latch, &Pair::low>("pointers.fp");
inline constexpr Place pointers_sp = half<pointers_latch, &Pair::high>("pointers.sp");
inline constexpr Place words = whole<words_latch>("words");
inline constexpr Place words_z = half<words_latch, &Pair::low>("words.z");
inline constexpr Place words_r = half<words_latch, &Pair::high>("words.r");
inline constexpr Place words_a = whole<address_words_latch>("words.a");

/// A line of the guest's memory: a value, and the queue of those who wait for it.
struct Record {
    Place line;
    Place value;
    Place queue;
    Place at;
};
inline constexpr Record record{
    whole<record_latch>("record"), half<record_latch, &Pair::low>("record.value"),
    half<record_latch, &Pair::high>("record.queue"), whole<record_at_latch>("record.at")};
inline constexpr Record other{
    whole<other_latch>("other"), half<other_latch, &Pair::low>("other.value"),
    half<other_latch, &Pair::high>("other.queue"), whole<other_at_latch>("other.at")};

inline Header header_in(const Datapath& d) {
    return Header::from(d.latches[header_latch]);
}
inline CallerWindows windows_in(const Datapath& d) {
    return CallerWindows::from(d.latches[windows_latch]);
}
inline Word count_in(const Datapath& d) {
    return low_word(d.latches[count_latch]);
}
inline Segment new_segment_in(const Datapath& d) {
    return {low_word(d.latches[context_latch]), low_word(d.latches[shape_latch])};
}
inline Depths results_in(const Datapath& d) {
    return unpack(d.operand(), result_bits);
}
/// In a descriptor, the bit that a frame has for saved words says that the context is yet to start.
inline constexpr Data is_new_bit = Data{1} << 63;

// What can only be read.

// clang-format off
inline constexpr Place operand{"operand", [](Datapath& d, std::size_t, Word) -> Data { return d.operand(0); }};
inline constexpr Place operand2{"operand2", [](Datapath& d, std::size_t, Word) -> Data { return d.operand(1); }};
inline constexpr Place real_operand{"operand.real", [](Datapath& d, std::size_t, Word) -> Data { return d.instruction.operands[0]; }};
inline constexpr Place operand_shifts{"operand.shifts", [](Datapath& d, std::size_t, Word) -> Data { return std::has_single_bit(d.operand(0)); }};
inline constexpr Place operand2_shifts{"operand2.shifts", [](Datapath& d, std::size_t, Word) -> Data { return std::has_single_bit(d.operand(1)); }};
inline constexpr Place results{"results.$", [](Datapath& d, std::size_t stack, Word) -> Data { return results_in(d)[stack]; }};
inline constexpr Place instruction{"instruction", [](Datapath& d, std::size_t, Word) -> Data { return d.instruction_address; }};

inline constexpr Place segment{"segment", [](Datapath& d, std::size_t, Word) -> Data { return d.frames.segment.base; }};
inline constexpr Place segment_size{"segment.size", [](Datapath& d, std::size_t, Word) -> Data { return d.frames.segment.size; }};
inline constexpr Place heap_end{"heap.end", [](Datapath& d, std::size_t, Word) -> Data { return d.frames.first_base(); }};
inline constexpr Place level{"level", [](Datapath& d, std::size_t, Word) -> Data { return d.frames.level(); }};
inline constexpr Place processes{"processes", [](Datapath& d, std::size_t, Word) -> Data { return d.scheduler.processes; }};
inline constexpr Place has_interrupts{"interrupts", [](Datapath& d, std::size_t, Word) -> Data { return d.interrupts.is_connected(); }};

inline constexpr Place arguments{"header.$", [](Datapath& d, std::size_t stack, Word) -> Data { return header_in(d).arguments[stack]; }};
inline constexpr Place header_bytes{"header.bytes", [](Datapath& d, std::size_t, Word) -> Data { return header_in(d).frame_bytes; }};
inline constexpr Place frame_bytes{"header.frame", [](Datapath& d, std::size_t, Word) -> Data { return std::max(header_in(d).frame_bytes, frame::first_local); }};
inline constexpr Place first_windows{"header.windows", [](Datapath& d, std::size_t, Word) -> Data {
    return CallerWindows{header_in(d).arguments, header_in(d).need}.line() | is_new_bit; }};

inline constexpr Place kept{"windows.$", [](Datapath& d, std::size_t stack, Word) -> Data { return windows_in(d).kept[stack]; }};
inline constexpr Place is_saved{"windows.saved", [](Datapath& d, std::size_t, Word) -> Data { return windows_in(d).is_saved; }};
inline constexpr Place saved_bytes{"windows.bytes", [](Datapath& d, std::size_t, Word) -> Data { return windows_in(d).saved_bytes(); }};
/// The depth once the saved words are back under the results.
inline constexpr Place restored{"$.restored", [](Datapath& d, std::size_t stack, Word) -> Data {
    return windows_in(d).kept[stack] + results_in(d)[stack]; }};
/// Where the word number `count` is saved, in the area at `address`.
inline constexpr Place slot{"$.slot", [](Datapath& d, std::size_t stack, Word) -> Data {
    return windows_in(d).saved_word(low_word(d.latches[address_latch]), stack, count_in(d), Cause::save).address; }};
/// Where `context` finds its word number `count`, as if it had spilled it.
inline constexpr Place spill_slot{"$.spill_slot", [](Datapath& d, std::size_t stack, Word) -> Data {
    return low_word(new_segment_in(d).spill_area(stack).base) + count_in(d) * word_bytes(stack); }};

inline constexpr Place live{"$.live", [](Datapath& d, std::size_t stack, Word) -> Data { return d.stacks[stack].window().live; }, nullptr, sees_stack};
inline constexpr Place stored{"$.stored", [](Datapath& d, std::size_t stack, Word) -> Data { return d.stacks[stack].stored(); }, nullptr, sees_stack};
// clang-format on

// The registers of the units.

inline constexpr Place pc{
    "pc", [](Datapath& d, std::size_t, Word) -> Data { return d.fetch.pc(); },
    [](Datapath& d, std::size_t, Word, Data to) { d.fetch.jump(low_word(to)); }};

template <auto Unit, auto Register>
constexpr Place unit_register(std::string_view name) {
    return {name, [](Datapath& d, std::size_t, Word) -> Data { return d.*Unit.*Register; },
            [](Datapath& d, std::size_t, Word, Data data) { d.*Unit.*Register = low_word(data); }};
}
inline constexpr Place fp = unit_register<&Datapath::frames, &FrameUnit::fp>("fp");
inline constexpr Place sp = unit_register<&Datapath::frames, &FrameUnit::sp>("sp");
inline constexpr Place ready = unit_register<&Datapath::scheduler, &Scheduler::ready>("ready");

// The register stacks.

template <auto Number>
constexpr Place stack_register(std::string_view name) {
    return {name,
            [](Datapath& d, std::size_t stack, Word number) -> Data {
                return d.stacks[stack].read(register_number(Number(d, stack, number)));
            },
            [](Datapath& d, std::size_t stack, Word number, Data data) {
                d.stacks[stack].write(register_number(Number(d, stack, number)), data);
            },
            reads_stack, commands_stack};
}

inline Word above_bottom(Datapath& d, std::size_t stack, Word /*number*/) {
    return d.stacks[stack].window().live - 1 - count_in(d);
}

inline Word as_given(Datapath& /*d*/, std::size_t /*stack*/, Word number) {
    return number;
}
inline Word in_operand(Datapath& d, std::size_t /*stack*/, Word /*number*/) {
    return d.operand();
}
inline Word under_saved(Datapath& d, std::size_t stack, Word number) {
    return above_bottom(d, stack, number) + windows_in(d).kept[stack];
}

inline constexpr Place numbered = stack_register<as_given>("$#");
inline constexpr Place named = stack_register<in_operand>("$[operand]");
inline constexpr Place from_bottom = stack_register<above_bottom>("$[bottom + count]");
/// The result that belongs there once the saved words are back.
inline constexpr Place displaced = stack_register<under_saved>("$.result");

inline constexpr Place push{
    "push $", nullptr,
    [](Datapath& d, std::size_t stack, Word, Data data) { d.stacks[stack].push(data); }, 0,
    commands_stack};
/// Pops so many words, and pushes one.
inline constexpr Place replace{"replace # $", nullptr,
                               [](Datapath& d, std::size_t stack, Word pops, Data data) {
                                   d.stacks[stack].replace(pops, data);
                               },
                               0, commands_stack};

inline constexpr std::size_t z = int_stack;
inline constexpr std::size_t r = real_stack;
inline constexpr std::size_t a = address_stack;
inline constexpr Value z0 = numbered(z, 0);
inline constexpr Value z1 = numbered(z, 1);
inline constexpr Value a0 = numbered(a, 0);
inline constexpr Value a1 = numbered(a, 1);

} // namespace callsim::samson::micro
