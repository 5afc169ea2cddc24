// System calls, and the instructions that end a run.

#include "callsim/cpu/x86/control_store.hpp"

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
    call_system(d, {Mode::x32, r.read(ax, 4), {r.read(bx, 4), r.read(cx, 4), r.read(dx, 4)}});
}

void system_call(Datapath& d, const Instruction& in) {
    RegisterFile& r = d.registers;
    r.write(cx, 8, in.next());
    r.write(r11, 8, r.flags.word());
    call_system(d, {Mode::x64, r.read(ax, 4), {r[di], r[si], r[dx]}});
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
        return "floating-point and vector instructions are not modelled; compile with "
               "-mgeneral-regs-only and without the host's C library, as callsim does with a .c "
               "file";
    case Op::segment_use:
        return "segments and thread-local storage are not modelled; compile with "
               "-fno-stack-protector and without the host's C library, as callsim does with a .c "
               "file";
    case Op::trap:
        return "the program executed a trap, as abort() and a failed check do";
    default:
        return "this instruction is not modelled; use the user-mode integer instructions that gcc "
               "emits with -mgeneral-regs-only";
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
    store.add(
        {Op::invalid, Op::no_code, Op::floating_point, Op::segment_use, Op::trap, Op::unmodelled},
        refuse);
}

} // namespace callsim::x86
