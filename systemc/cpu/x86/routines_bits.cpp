// Shifts, bit tests, scans, and the BMI instructions.

#include "callsim/cpu/x86/forms.hpp"

namespace callsim::x86 {
namespace {

[[gnu::always_inline]] inline unsigned count_in(Datapath& d, const Operand& operand,
                                                unsigned size) {
    return static_cast<unsigned>(d.get(operand) & (size == 8 ? 63 : 31));
}

[[gnu::always_inline]] inline void shift(Datapath& d, const Instruction& in) {
    const Operand& target = in.operands[0];
    const Word value = d.load(target);
    const unsigned count = count_in(d, in.operands[1], in.size);
    d.microcode(target.is_memory() || in.has_immediate ? 1 : 2);
    if ((in.op == Op::rcl || in.op == Op::rcr) && count > 1) {
        d.microcode(4 + count);
    }
    d.commit(target, d.alu.shift(in.op, value, count, in.size));
}

void shift_double(Datapath& d, const Instruction& in) {
    const Operand& target = in.operands[0];
    const Word value = d.load(target);
    d.microcode((target.is_memory() ? 0 : 1) + (in.has_immediate ? 0 : 1));
    d.commit(target, d.alu.shift_double(in.op, value, d.get(in.operands[1]),
                                        count_in(d, in.operands[2], in.size), in.size));
}

void test_bit(Datapath& d, const Instruction& in) {
    const Operand& target = in.operands[0];
    const Word number = d.get(in.operands[1]);
    const bool only_tests = in.op == Op::bt;
    if (target.is_memory() && !in.has_immediate) {
        // A register's bit number reaches beyond the operand, either way.
        const std::int64_t bytes = sign_extend(number, in.size) >> 3;
        d.operand_address = (d.operand_address + (bytes & -in.size)) & mask_of(in.address_size);
        d.microcode(only_tests ? 6 : 5);
    }
    const Word value = d.load(target);
    const Word bit = Word{1} << (number & (8 * in.size - 1));
    d.registers.flags.carry = d.alu.pass(value, bit, value & bit) != 0;
    d.step("test");
    d.microcode(only_tests && !target.is_memory() ? 2 : 4);
    if (!only_tests) {
        d.commit(target, d.alu.pass(value, bit,
                                    in.op == Op::bts   ? value | bit
                                    : in.op == Op::btr ? value & ~bit
                                                       : value ^ bit));
    }
}

/// BSF, BSR, TZCNT and LZCNT. A step upwards takes a clock, and a step downwards three.
void scan(Datapath& d, const Instruction& in) {
    const Word value = d.load(in.operands[1]);
    const bool goes_up = in.op == Op::bsf || in.op == Op::tzcnt;
    const unsigned bits = 8 * in.size;
    d.microcode(value == 0 ? 5 : goes_up ? 10 : 9);
    unsigned zeros = value == 0 ? bits : 0;
    for (; zeros < bits && (value >> (goes_up ? zeros : bits - 1 - zeros) & 1) == 0; ++zeros) {
        d.step("pass a zero");
        d.microcode(goes_up ? 0 : 2);
    }
    Flags& flags = d.registers.flags;
    const bool counts = in.op == Op::tzcnt || in.op == Op::lzcnt;
    flags.carry = value == 0;
    flags.zero = counts ? zeros == 0 : value == 0;
    if (counts || value != 0) {
        d.put(in.operands[0], d.alu.pass(value, 0, in.op == Op::bsr ? bits - 1 - zeros : zeros));
    }
    d.step("write the result");
}

void count_ones(Datapath& d, const Instruction& in) {
    const Word value = d.load(in.operands[1]);
    d.microcode(1);
    const Word ones = d.alu.logic(value, 0, std::popcount(value), in.size);
    d.registers.flags.parity = false;
    d.commit(in.operands[0], ones);
}

/// BLSI, BLSMSK and BLSR.
void lowest_one(Datapath& d, const Instruction& in) {
    const Word value = d.load(in.operands[1]);
    d.microcode(1);
    const Word result = in.op == Op::blsi   ? value & -value
                        : in.op == Op::blsr ? value & (value - 1)
                                            : value ^ (value - 1);
    d.alu.logic(value, 0, result, in.size);
    d.registers.flags.carry = (value == 0) != (in.op == Op::blsi);
    d.commit(in.operands[0], result);
}

Word low_bits(Word value, Word count) {
    return count < 64 ? value & ((Word{1} << count) - 1) : value;
}

/// PDEP and PEXT.
Word move_bits(Op op, Word value, Word mask) {
    Word result = 0;
    for (Word packed = 1; mask != 0; packed <<= 1, mask &= mask - 1) {
        const Word spread = mask & -mask;
        const auto [from, to] =
            op == Op::pdep ? std::pair{packed, spread} : std::pair{spread, packed};
        result |= (value & from) != 0 ? to : 0;
    }
    return result;
}

Word manipulate(Datapath& d, const Instruction& in, Word a, Word b) {
    const unsigned bits = 8 * in.size;
    const Word count = b & (bits - 1);
    const Word position = b & 0xFF;
    switch (in.op) {
    case Op::andn:
        return d.alu.logic(a, b, ~a & b, in.size);
    case Op::bextr:
        return d.alu.logic(a, b, position < bits ? low_bits(a >> position, b >> 8 & 0xFF) : 0,
                           in.size);
    case Op::bzhi: {
        const Word result = d.alu.logic(a, b, low_bits(a, position), in.size);
        d.registers.flags.carry = position >= bits;
        return result;
    }
    case Op::rorx:
        return d.alu.pass(a, b, a >> count | a << (-count & (bits - 1)));
    case Op::sarx:
        return d.alu.pass(a, b, sign_extend(a, in.size) >> count);
    case Op::shlx:
        return d.alu.pass(a, b, a << count);
    case Op::shrx:
        return d.alu.pass(a, b, a >> count);
    default:
        return d.alu.pass(a, b, move_bits(in.op, a, b));
    }
}

void three_operands(Datapath& d, const Instruction& in) {
    const Word a = d.load(in.operands[1]);
    const Word b = d.load(in.operands[2]);
    d.microcode(1);
    d.commit(in.operands[0], manipulate(d, in, a, b));
}

} // namespace

void add_bit_routines(ControlStore& store) {
    add_with_copies<Op::shl, shift, shapes::counted>(store);
    add_with_copies<Op::shr, shift, shapes::counted>(store);
    add_with_copies<Op::sar, shift, shapes::counted>(store);
    store.add({Op::rol, Op::ror, Op::rcl, Op::rcr}, shift);
    store.add({Op::shld, Op::shrd}, shift_double);
    store.add({Op::bt, Op::bts, Op::btr, Op::btc}, test_bit);
    store.add({Op::bsf, Op::bsr, Op::tzcnt, Op::lzcnt}, scan);
    store.add(Op::popcnt, count_ones);
    store.add({Op::blsi, Op::blsmsk, Op::blsr}, lowest_one);
    store.add(
        {Op::andn, Op::bextr, Op::bzhi, Op::pdep, Op::pext, Op::rorx, Op::sarx, Op::shlx, Op::shrx},
        three_operands);
}

} // namespace callsim::x86
