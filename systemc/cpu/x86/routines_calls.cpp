// The stack, frames, jumps, calls and returns.

#include "callsim/cpu/x86/forms.hpp"

#include <fmt/format.h>

namespace callsim::x86 {
namespace {

[[gnu::always_inline]] inline void push(Datapath& d, const Instruction& in) {
    const Word value = d.load(in.operands[0]);
    d.microcode(in.operands[0].is_memory() ? 2 : 0);
    d.push(value, in.size);
    d.step("push");
}

[[gnu::always_inline]] inline void pop(Datapath& d, const Instruction& in) {
    const Operand& target = in.operands[0];
    const Word value = d.pop(in.size);
    if (target.is_memory()) {
        d.step("pop");
        d.microcode(4);
        d.operand_address = d.address.address_of(in); // with the raised stack pointer
    }
    d.put(target, value);
    d.step(target.is_memory() ? "store" : "pop");
}

void push_flags(Datapath& d, const Instruction& in) {
    d.microcode(2);
    d.push(d.registers.flags.word(), in.size);
    d.step("push");
}

void pop_flags(Datapath& d, const Instruction& in) {
    d.registers.flags =
        Flags::from((d.registers.flags.word() & ~mask_of(in.size)) | d.pop(in.size));
    d.step("pop");
    d.microcode(5);
}

void push_all(Datapath& d, const Instruction& in) {
    const Word top = d.registers[sp];
    d.microcode(3);
    for (unsigned number = ax; number <= di; ++number) {
        d.push(number == sp ? top : d.registers[number], in.size);
        d.step("push");
    }
}

void pop_all(Datapath& d, const Instruction& in) {
    d.microcode(1);
    for (const Register number : {di, si, bp, sp, bx, dx, cx, ax}) {
        if (const Word value = d.pop(in.size); number != sp) {
            d.registers.write(number, in.size, value);
        }
        d.step("pop");
    }
}

/// Copies the frame pointers of the enclosing procedures, and adds this one's.
void build_display(Datapath& d, const Instruction& in, unsigned level, Word frame) {
    d.microcode(level > 1 ? 3 : 0);
    for (Word outer = 1; outer < level; ++outer) {
        const Address from = d.alu.pass(d.registers[bp], outer,
                                        (d.registers[bp] - outer * in.size) & mask_of(d.slot()));
        d.step("find a display entry");
        const Word entry = d.read(from, in.size, Traffic::stack);
        d.step("load it");
        d.push(entry, in.size);
        d.step("push it");
    }
    d.microcode(2);
    d.push(frame, in.size);
    d.step("push the new frame pointer");
}

void enter(Datapath& d, const Instruction& in) {
    d.push(d.registers[bp], in.size);
    d.step("push the frame pointer");
    const Word frame = d.registers[sp];
    d.microcode(11);
    if (const unsigned level = in.second_immediate % 32; level != 0) {
        build_display(d, in, level, frame);
    }
    d.registers.write(bp, in.size, frame);
    d.step("set the frame pointer");
    const Word top = d.alu.pass(d.registers[sp], in.immediate, d.registers[sp] - in.immediate);
    d.check_stack(d.registers[sp], top);
    d.registers.write(sp, d.slot(), top);
    d.step("make room for locals");
}

void leave(Datapath& d, const Instruction& in) {
    d.registers.write(sp, d.slot(), d.registers[bp]);
    d.step("drop the locals");
    d.microcode(3);
    d.registers.write(bp, in.size, d.pop(in.size));
    d.step("pop the frame pointer");
}

[[gnu::always_inline]] inline void branch_if(Datapath& d, const Instruction& in, bool is_taken) {
    if (is_taken) {
        d.jump(in.immediate, "branch");
    } else {
        d.step("fall through");
    }
}

[[gnu::always_inline]] inline void jump_if(Datapath& d, const Instruction& in) {
    branch_if(d, in, d.registers.flags.satisfy(in.condition));
}

void jump_if_count_is_zero(Datapath& d, const Instruction& in) {
    const bool is_taken = d.registers.read(cx, in.address_size) == 0;
    d.microcode(is_taken ? 5 : 4);
    branch_if(d, in, is_taken);
}

void loop(Datapath& d, const Instruction& in) {
    const Word count =
        d.alu.pass(d.registers[cx], 1, (d.registers[cx] - 1) & mask_of(in.address_size));
    d.registers.write(cx, in.address_size, count);
    d.step("count");
    const bool is_plain = in.op == Op::loop;
    const bool is_taken =
        count != 0 && (is_plain || d.registers.flags.zero == (in.op == Op::loope));
    d.microcode(!is_taken ? 4 : is_plain ? 3 : 5);
    branch_if(d, in, is_taken);
}

[[gnu::always_inline]] inline Address near_target(Datapath& d, const Instruction& in) {
    const Address target = d.get(in.operands[0]);
    if (!in.has_immediate) {
        d.step("read the target");
        d.microcode(1);
    }
    return target;
}

[[gnu::always_inline]] inline void jump(Datapath& d, const Instruction& in) {
    d.jump(near_target(d, in), "jump");
    if (d.enters_procedure(in.address)) {
        d.announce_tail_call();
    } else if (!in.has_immediate) {
        d.announce(ControlEvent::Kind::unwind);
    }
}

[[gnu::always_inline]] inline void call(Datapath& d, const Instruction& in) {
    const Address target = near_target(d, in);
    d.push(in.next(), in.size);
    d.jump(target, "push the return address, and jump");
    d.announce(ControlEvent::Kind::call);
}

[[gnu::always_inline]] inline void drop_arguments(Datapath& d, const Instruction& in) {
    d.registers.write(sp, d.slot(),
                      d.alu.pass(d.registers[sp], in.immediate, d.registers[sp] + in.immediate));
    d.step("drop the arguments");
}

[[gnu::always_inline]] inline void ret(Datapath& d, const Instruction& in) {
    const Address target = d.pop(in.size);
    d.step("pop the return address");
    drop_arguments(d, in);
    d.jump(target, "jump");
    d.announce(ControlEvent::Kind::ret);
}

/// Stands for the reading and checking of the segment's descriptor.
void load_code_segment(Datapath& d, Word selector) {
    if ((selector & 0xFFFF) != code_selector(d.mode)) {
        throw Fault{fmt::format(
            "there is no code segment {:X}; a far transfer must name the flat one, {:X}",
            selector & 0xFFFF, code_selector(d.mode))};
    }
    d.microcode(11);
}

Address far_target(Datapath& d, const Instruction& in) {
    const bool is_direct = !in.operands[0].is_memory();
    const Address target =
        is_direct ? in.immediate : d.read(d.operand_address, in.size, Traffic::data);
    d.step("read the offset");
    const Word selector =
        is_direct ? in.second_immediate : d.read(d.operand_address + in.size, 2, Traffic::data);
    d.step("read the selector");
    load_code_segment(d, selector);
    d.microcode(3);
    return target;
}

void far_jump(Datapath& d, const Instruction& in) {
    d.jump(far_target(d, in), "jump");
}

void far_call(Datapath& d, const Instruction& in) {
    const Address target = far_target(d, in);
    d.push(code_selector(d.mode), in.size);
    d.step("push the selector");
    d.push(in.next(), in.size);
    d.jump(target, "push the return address, and jump");
    d.announce(ControlEvent::Kind::call);
}

void far_return(Datapath& d, const Instruction& in) {
    const Address target = d.pop(in.size);
    d.step("pop the return address");
    const Word selector = d.pop(in.size);
    d.step("pop the selector");
    load_code_segment(d, selector);
    if (in.has_immediate) {
        drop_arguments(d, in);
    } else {
        d.microcode(2);
    }
    d.jump(target, "jump");
    d.announce(ControlEvent::Kind::ret);
}

} // namespace

void add_call_routines(ControlStore& store) {
    add_with_copies<Op::push, push, shapes::source, Cause::stack>(store);
    add_with_copies<Op::pop, pop, shapes::unary, Cause::stack>(store);
    store.add(Op::pushf, push_flags, Cause::stack);
    store.add(Op::popf, pop_flags, Cause::stack);
    store.add(Op::pusha, push_all, Cause::stack);
    store.add(Op::popa, pop_all, Cause::stack);
    store.add(Op::enter, enter, Cause::frame);
    store.add(Op::leave, leave, Cause::frame);
    add_with_copies<Op::jmp, jump, shapes::direct>(store);
    add_with_copies<Op::jcc, jump_if, shapes::direct>(store);
    store.add(Op::jcxz, jump_if_count_is_zero);
    store.add({Op::loop, Op::loope, Op::loopne}, loop);
    store.add(Op::far_jmp, far_jump);
    add_with_copies<Op::call, call, shapes::direct, Cause::call>(store);
    store.add(Op::far_call, far_call, Cause::call);
    add_with_copies<Op::ret, ret, shapes::returns, Cause::ret>(store);
    store.add(Op::far_ret, far_return, Cause::ret);
}

} // namespace callsim::x86
