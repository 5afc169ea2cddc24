// Moves, exchanges, the flags and strings.

#include "callsim/cpu/x86/forms.hpp"

namespace callsim::x86 {
namespace {

[[gnu::always_inline]] inline void move(Datapath& d, const Instruction& in) {
    d.put(in.operands[0], d.get(in.operands[1]));
    d.step(in.operands[0].is_memory() ? "store" : in.operands[1].is_memory() ? "load" : "move");
}

[[gnu::always_inline]] inline void load_address(Datapath& d, const Instruction& in) {
    d.put(in.operands[0], d.operand_address);
    d.step("take the address");
}

void move_and_extend(Datapath& d, const Instruction& in) {
    const Operand& source = in.operands[1];
    const Word value = d.get(source);
    d.step("read");
    d.microcode(1);
    d.commit(in.operands[0],
             d.alu.pass(value, 0, in.op == Op::movsx ? sign_extend(value, source.size) : value));
}

/// CBW, CWDE and CDQE; CWD, CDQ and CQO.
void extend_accumulator(Datapath& d, const Instruction& in) {
    d.microcode(2);
    const Word value = d.registers[ax];
    if (in.op == Op::widen) {
        d.registers.write(ax, in.size, d.alu.pass(value, 0, sign_extend(value, in.size / 2)));
    } else {
        d.registers.write(dx, in.size, d.alu.pass(value, 0, sign_extend(value, in.size) >> 63));
    }
    d.step("extend");
}

/// The register is written either way, so its upper half is cleared either way.
void move_if(Datapath& d, const Instruction& in) {
    const Word source = d.load(in.operands[1]);
    d.step("test");
    d.put(in.operands[0], d.registers.flags.satisfy(in.condition) ? source : d.get(in.operands[0]));
    d.step("move");
}

void set_if(Datapath& d, const Instruction& in) {
    d.microcode(2);
    d.commit(in.operands[0], Word{d.registers.flags.satisfy(in.condition)});
}

void exchange(Datapath& d, const Instruction& in) {
    const Word first = d.load(in.operands[0]);
    const Word second = d.get(in.operands[1]);
    d.microcode(1);
    d.commit(in.operands[0], second);
    d.commit(in.operands[1], first);
}

/// BSWAP and MOVBE.
void swap_bytes(Datapath& d, const Instruction& in) {
    const Word value = d.load(in.operands[in.op == Op::movbe ? 1 : 0]);
    d.commit(in.operands[0], d.alu.pass(value, 0, __builtin_bswap64(value) >> (64 - 8 * in.size)));
}

void translate_byte(Datapath& d, const Instruction& in) {
    d.microcode(3);
    const Address entry = (d.registers[bx] + d.registers.read(ax, 1)) & mask_of(in.address_size);
    d.registers.write(ax, 1, d.read(entry, 1, Traffic::data));
    d.step("load");
}

void change_flag(Datapath& d, const Instruction& in) {
    Flags& flags = d.registers.flags;
    d.microcode(1);
    if (in.op == Op::cld || in.op == Op::std) {
        flags.direction = in.op == Op::std;
    } else if (in.op == Op::sahf) {
        flags = Flags::from((flags.word() & ~Word{0xFF}) | d.registers.read_high_byte(ax));
    } else {
        flags.carry = in.op == Op::cmc ? !flags.carry : in.op == Op::stc;
    }
    d.step("set flags");
}

void load_flags(Datapath& d, const Instruction& /*in*/) {
    d.microcode(2);
    d.registers.write_high_byte(ax, d.registers.flags.word());
    d.step("move");
}

void advance(Datapath& d, const Instruction& in, Register pointer) {
    const Word stride = d.registers.flags.direction ? -Word{in.size} : in.size;
    d.registers.write(pointer, in.address_size, d.registers[pointer] + stride);
}

Word load_element(Datapath& d, const Instruction& in, Register pointer) {
    const Word value = d.read(d.registers.read(pointer, in.address_size), in.size, Traffic::data);
    advance(d, in, pointer);
    d.step("load");
    return value;
}

/// Three clocks for MOVS, four for STOS and LODS, five for SCAS and seven for CMPS.
void string_element(Datapath& d, const Instruction& in) {
    const bool has_source = in.op != Op::stos && in.op != Op::scas;
    const Word value = has_source ? load_element(d, in, si) : d.registers.read(ax, in.size);
    if (in.op == Op::lods) {
        d.registers.write(ax, in.size, value);
        d.microcode(3);
    } else if (in.op == Op::movs || in.op == Op::stos) {
        d.write(d.registers.read(di, in.address_size), in.size, value, Traffic::data);
        advance(d, in, di);
        d.step("store");
        d.microcode(has_source ? 1 : 3);
    } else {
        d.alu.subtract(value, load_element(d, in, di), false, in.size);
        d.step("compare");
        d.microcode(has_source ? 4 : 3);
    }
}

void string(Datapath& d, const Instruction& in) {
    const bool is_move = in.op == Op::movs;
    if (in.repeat == Instruction::Repeat::once) {
        d.microcode(is_move ? 4 : 1);
        return string_element(d, in);
    }
    d.microcode(5);
    Word count = d.registers.read(cx, in.address_size);
    if (count != 0) {
        d.microcode(!is_move ? 2 : count == 1 ? 5 : 7);
    }
    const bool compares = in.op == Op::cmps || in.op == Op::scas;
    while (count != 0) {
        d.registers.write(cx, in.address_size, --count);
        string_element(d, in);
        if (compares && d.registers.flags.zero != (in.repeat == Instruction::Repeat::while_equal)) {
            return;
        }
    }
}

} // namespace

void add_move_routines(ControlStore& store) {
    store.add(Op::nop, [](Datapath& d, const Instruction&) { d.step("nothing"); });
    add_with_copies<Op::mov, move, shapes::binary>(store);
    add_with_copies<Op::lea, load_address, shapes::address>(store);
    store.add({Op::movzx, Op::movsx}, move_and_extend);
    store.add({Op::widen, Op::spread_sign}, extend_accumulator);
    store.add(Op::cmov, move_if);
    store.add(Op::set, set_if);
    store.add(Op::xchg, exchange);
    store.add({Op::bswap, Op::movbe}, swap_bytes);
    store.add(Op::xlat, translate_byte);
    store.add({Op::clc, Op::stc, Op::cmc, Op::cld, Op::std, Op::sahf}, change_flag);
    store.add(Op::lahf, load_flags);
    store.add({Op::movs, Op::stos, Op::lods, Op::cmps, Op::scas}, string);
}

} // namespace callsim::x86
