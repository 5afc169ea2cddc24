// System calls, segments, CPUID, and the instructions that end a run.

#include "callsim/cpu/x86/control_store.hpp"
#include "callsim/cpu/x86/float_unit.hpp"

#include <fmt/format.h>

namespace callsim::x86 {
namespace {

/// For entering and leaving a kernel whose own work is not simulated.
constexpr unsigned kernel_clocks = 100;
constexpr unsigned keyboard_poll_clocks = 10'000;

void call_system(Datapath& d, const SystemCalls::Request& request) {
    using Kind = SystemCalls::Answer::Kind;
    d.microcode(kernel_clocks - 3);
    SystemCalls::Answer answer{};
    while ((answer = d.system.serve(request)).kind == Kind::ask_again) {
        d.microcode(keyboard_poll_clocks);
    }
    if (answer.new_base) {
        d.registers.write(answer.new_base->first, d.slot(), answer.new_base->second);
    }
    if (answer.kind == Kind::exit) {
        d.stop = Stop{Stop::Reason::exit, d.instruction.address, {}, answer.value};
    } else {
        d.registers.write(ax, d.slot(), answer.value);
    }
    d.jump(d.registers.ip, "return from the kernel", Cause::system_call);
}

void interrupt(Datapath& d, const Instruction& in) {
    if ((in.immediate & 0xFF) != 0x80) {
        throw Fault{fmt::format("interrupt 0x{:X} is not served; this machine has Linux's int "
                                "0x80, and DOS programs run on i8086",
                                in.immediate & 0xFF)};
    }
    const RegisterFile& r = d.registers;
    call_system(d, {Mode::x32,
                    r.read(ax, 4),
                    {r.read(bx, 4), r.read(cx, 4), r.read(dx, 4)},
                    {r.read(si, 4), r.read(di, 4), r.read(bp, 4)}});
}

void system_call(Datapath& d, const Instruction& in) {
    RegisterFile& r = d.registers;
    r.write(cx, 8, in.next());
    r.write(r11, 8, r.flags.word());
    call_system(d, {Mode::x64, r.read(ax, 4), {r[di], r[si], r[dx]}, {r[10], r[8], r[9]}});
}

/// MOV to FS or GS, with its protected-mode count.
void load_segment(Datapath& d, const Instruction& in) {
    const Word selector = d.get(in.operands[1]) & 0xFFFF;
    if (selector != thread_selector && selector != data_selector && selector > 3) {
        throw Fault{fmt::format("there is no segment {:X}; set_thread_area gives {:X}", selector,
                                thread_selector)};
    }
    d.microcode(8);
    d.put(in.operands[0], selector);
    d.registers.write(in.operands[0].number == fs_selector ? fs_base : gs_base, d.slot(),
                      selector == thread_selector ? d.registers[thread_descriptor] : 0);
    d.step("load the segment");
}

/// EAX, EBX, ECX and EDX. A bit is set only if the core has all of that feature.
std::array<Word, 4> identity(Word leaf, Word subleaf, Mode mode) {
    const auto bit = [](unsigned number, bool is_set = true) { return Word{is_set} << number; };
    const auto letters = [](const char* four) {
        std::uint32_t word = 0;
        std::memcpy(&word, four, sizeof word);
        return Word{word};
    };
    const bool is_long = mode == Mode::x64;
    const Word tsc_cx8_cmov = bit(4) | bit(8) | bit(15);
    const Word fpu_fxsr_sse_sse2 = host_has_floats ? bit(0) | bit(24) | bit(25) | bit(26) : 0;
    const Word cx16_movbe_popcnt = bit(13, is_long) | bit(22) | bit(23);
    const Word bmi1_bmi2 = bit(3) | bit(8);
    const Word lahf_lzcnt_prefetchw = bit(0) | bit(5) | bit(8);
    const Word syscall_long_mode = bit(11, is_long) | bit(29, is_long);
    constexpr Word family_4 = 0x400;
    switch (leaf) {
    case 0:
        return {7, letters("call"), letters("i486"), letters("sim ")};
    case 1:
        return {family_4, 0, cx16_movbe_popcnt, tsc_cx8_cmov | fpu_fxsr_sse_sse2};
    case 7:
        return {0, subleaf == 0 ? bmi1_bmi2 : 0, 0, 0};
    case 0x8000'0000:
        return {0x8000'0001, 0, 0, 0};
    case 0x8000'0001:
        return {0, 0, lahf_lzcnt_prefetchw, syscall_long_mode};
    default:
        return {};
    }
}

void identify(Datapath& d, const Instruction& /*in*/) {
    const auto answer = identity(d.registers.read(ax, 4), d.registers.read(cx, 4), d.mode);
    d.microcode(10);
    for (std::size_t index = 0; const Register number : {ax, bx, cx, dx}) {
        d.registers.write(number, 4, answer[index++]);
        d.step("identify");
    }
}

void read_time_stamp(Datapath& d, const Instruction& /*in*/) {
    d.registers.write(ax, 4, d.now());
    d.registers.write(dx, 4, d.now() >> 32);
    d.step("read the clock");
}

void halt(Datapath& d, const Instruction& in) {
    d.microcode(4);
    d.stop = Stop{Stop::Reason::halt, in.address};
}

const char* objection_to(Op op) {
    switch (op) {
    case Op::invalid:
        return "these bytes are not an instruction; check the address that was jumped or returned "
               "to";
    case Op::no_code:
        return "there is no memory to fetch this instruction from; check the address that was "
               "jumped or returned to, and end the program with the exit system call";
    case Op::floating_point:
        return "of the vector instructions only SSE and SSE2 are modelled, without MMX; compile "
               "for "
               "the baseline processor, as with -march=x86-64 or -march=i686";
    case Op::x87:
    case Op::sse:
    case Op::ldmxcsr:
    case Op::stmxcsr:
    case Op::fxsave:
    case Op::fxrstor:
        return "floating point is computed by the host's processor, and this host is not an x86-64";
    case Op::segment_use:
        return "segments are modelled only as far as thread-local storage needs them: MOV to FS or "
               "GS, and a plain operand through either";
    case Op::trap:
        return "the program executed a trap, as abort() and a failed check do";
    default:
        return "this instruction is not modelled; use the user-mode instructions that gcc emits";
    }
}

void refuse(Datapath& /*d*/, const Instruction& in) {
    throw Fault{objection_to(in.op)};
}

} // namespace

void add_system_routines(ControlStore& store) {
    store.add(Op::interrupt, interrupt, Cause::system_call);
    store.add(Op::syscall, system_call, Cause::system_call);
    store.add(Op::rdtsc, read_time_stamp);
    store.add(Op::hlt, halt);
    store.add(Op::cpuid, identify);
    store.add(Op::load_segment, load_segment);
    store.add(
        {Op::invalid, Op::no_code, Op::floating_point, Op::segment_use, Op::trap, Op::unmodelled},
        refuse);
    if (!host_has_floats) {
        store.add({Op::x87, Op::sse, Op::ldmxcsr, Op::stmxcsr, Op::fxsave, Op::fxrstor}, refuse);
    }
}

} // namespace callsim::x86
