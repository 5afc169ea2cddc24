// Addition, logic, multiplication and division.

#include "callsim/cpu/x86/forms.hpp"

namespace callsim::x86 {
namespace {

template <Op Which>
[[gnu::always_inline]] inline Word combine(Datapath& d, Word a, Word b, unsigned size) {
    const bool carry = (Which == Op::adc || Which == Op::sbb) && d.registers.flags.carry;
    if constexpr (Which == Op::add || Which == Op::adc) {
        return d.alu.add(a, b, carry, size);
    } else if constexpr (Which == Op::sub || Which == Op::sbb || Which == Op::cmp) {
        return d.alu.subtract(a, b, carry, size);
    } else {
        return d.alu.logic(a, b,
                           Which == Op::bit_or    ? a | b
                           : Which == Op::bit_xor ? a ^ b
                                                  : a & b,
                           size);
    }
}

template <Op Which>
[[gnu::always_inline]] inline void binary(Datapath& d, const Instruction& in) {
    const Word a = d.load(in.operands[0]);
    const Word b = d.load(in.operands[1]);
    const Word result = combine<Which>(d, a, b, in.size);
    if constexpr (Which == Op::cmp || Which == Op::test) {
        d.step("compare");
    } else {
        d.commit(in.operands[0], result);
    }
}

/// Two zero bytes are an ADD, but a run of them is memory that holds no program.
void add_unless_blank(Datapath& d, const Instruction& in) {
    if (d.bus.data.peek(in.address, 8) == 0) {
        throw Fault{"there is no program here, only zeros; end the program with the exit system "
                    "call, and check the address that was jumped or returned to"};
    }
    binary<Op::add>(d, in);
}

[[gnu::always_inline]] inline void count_by_one(Datapath& d, const Instruction& in) {
    const Word value = d.load(in.operands[0]);
    const bool carry = d.registers.flags.carry;
    const Word result = in.op == Op::inc ? d.alu.add(value, 1, false, in.size)
                                         : d.alu.subtract(value, 1, false, in.size);
    d.registers.flags.carry = carry;
    d.commit(in.operands[0], result);
}

void negate(Datapath& d, const Instruction& in) {
    const Word value = d.load(in.operands[0]);
    d.commit(in.operands[0], in.op == Op::neg ? d.alu.subtract(0, value, false, in.size)
                                              : d.alu.pass(value, 0, ~value));
}

void exchange_and_add(Datapath& d, const Instruction& in) {
    const Word old = d.load(in.operands[0]);
    const Word addend = d.get(in.operands[1]);
    d.microcode(in.operands[0].is_memory() ? 0 : 1);
    d.put(in.operands[1], old);
    d.step("move");
    d.commit(in.operands[0], d.alu.add(old, addend, false, in.size));
}

/// Memory is written either way; a register only if the comparison holds.
void compare_and_exchange(Datapath& d, const Instruction& in) {
    const Operand& target = in.operands[0];
    const Word old = d.load(target);
    const bool is_equal = d.alu.subtract(d.registers.read(ax, in.size), old, false, in.size) == 0;
    d.step("compare");
    d.microcode(target.is_memory() ? 3 : 4);
    if (!is_equal) {
        d.registers.write(ax, in.size, old);
    }
    if (is_equal || target.is_memory()) {
        d.commit(target, is_equal ? d.get(in.operands[1]) : old);
    } else {
        d.step("move");
    }
}

/// CMPXCHG8B and CMPXCHG16B.
void compare_and_exchange_pair(Datapath& d, const Instruction& in) {
    const unsigned half = in.operands[0].size / 2;
    std::array<Word, 2> old{};
    for (unsigned index = 0; index < old.size(); ++index) {
        old[index] = d.read(d.operand_address + Address{index} * half, half, Traffic::data);
        d.step("load");
    }
    const bool is_equal =
        old[0] == d.registers.read(ax, half) && old[1] == d.registers.read(dx, half);
    d.registers.flags.zero = is_equal;
    d.microcode(6);
    for (unsigned index = 0; index < old.size(); ++index) {
        const Word replacement = d.registers[index == 0 ? bx : cx];
        d.write(d.operand_address + Address{index} * half, half,
                is_equal ? replacement : old[index], Traffic::data);
        if (!is_equal) {
            d.registers.write(index == 0 ? ax : dx, half, old[index]);
        }
        d.step("store");
    }
}

/// The multiplier retires a bit a clock, and stops once the rest are only the sign.
Pair run_multiplier(Datapath& d, Word multiplicand, Word multiplier, bool is_signed,
                    unsigned size) {
    d.step("read");
    d.microcode(8);
    const bool is_negative = is_signed && (multiplier & sign_of(size)) != 0;
    Word rest = is_negative ? -multiplier & mask_of(size) : multiplier;
    for (unsigned bit = 0; rest != 0 || bit < (is_negative ? 5U : 3U); ++bit, rest >>= 1) {
        d.step("multiply by a bit");
    }
    return d.alu.multiply(multiplicand, multiplier, is_signed, size);
}

/// To AL and AH, or to the A and D registers.
void write_pair(Datapath& d, Pair pair, unsigned size) {
    d.registers.write(ax, size, pair.low);
    if (size == 1) {
        d.registers.write_high_byte(ax, pair.high);
    } else {
        d.registers.write(dx, size, pair.high);
    }
    d.step("write the result");
}

void multiply(Datapath& d, const Instruction& in) {
    const Word multiplier = d.get(in.operands[0]);
    write_pair(
        d, run_multiplier(d, d.registers.read(ax, in.size), multiplier, in.op == Op::imul, in.size),
        in.size);
}

/// IMUL with two or three operands.
void multiply_short(Datapath& d, const Instruction& in) {
    const std::size_t first = in.has_immediate ? 1 : 0;
    const Word multiplicand = d.get(in.operands[first]);
    const Word multiplier = d.get(in.operands[first + 1]);
    d.put(in.operands[0], run_multiplier(d, multiplicand, multiplier, true, in.size).low);
    d.step("write the result");
}

void multiply_without_flags(Datapath& d, const Instruction& in) {
    const Flags flags = d.registers.flags;
    const Word multiplier = d.get(in.operands[2]);
    const Pair product =
        run_multiplier(d, d.registers.read(dx, in.size), multiplier, false, in.size);
    d.registers.flags = flags;
    d.put(in.operands[1], product.low);
    d.put(in.operands[0], product.high);
    d.step("write the result");
}

void divide(Datapath& d, const Instruction& in) {
    const bool is_signed = in.op == Op::idiv;
    const Word divisor = is_signed ? d.load(in.operands[0]) : d.get(in.operands[0]);
    d.step("read");
    d.microcode(is_signed ? 9 : 6);
    const Pair dividend{d.registers.read(ax, in.size), in.size == 1
                                                           ? d.registers.read_high_byte(ax)
                                                           : d.registers.read(dx, in.size)};
    const auto result = d.alu.divide(dividend, divisor, is_signed, in.size);
    if (!result) {
        throw Fault{divisor == 0 ? "division by zero"
                                 : "division overflow: the quotient does not fit its register; "
                                   "check the dividend's upper half"};
    }
    for (unsigned bit = 0; bit < 8U * in.size; ++bit) {
        d.step("divide for a bit");
    }
    write_pair(d, *result, in.size);
}

} // namespace

void add_arithmetic_routines(ControlStore& store) {
    add_with_copies<Op::add, binary<Op::add>, shapes::binary>(store);
    store.add(Op::adc, binary<Op::adc>);
    add_with_copies<Op::sub, binary<Op::sub>, shapes::binary>(store);
    store.add(Op::sbb, binary<Op::sbb>);
    add_with_copies<Op::cmp, binary<Op::cmp>, shapes::binary>(store);
    add_with_copies<Op::bit_and, binary<Op::bit_and>, shapes::binary>(store);
    add_with_copies<Op::bit_or, binary<Op::bit_or>, shapes::binary>(store);
    add_with_copies<Op::bit_xor, binary<Op::bit_xor>, shapes::binary>(store);
    add_with_copies<Op::test, binary<Op::test>, shapes::binary>(store);
    store.add(Op::blank, add_unless_blank);
    add_with_copies<Op::inc, count_by_one, shapes::unary>(store);
    add_with_copies<Op::dec, count_by_one, shapes::unary>(store);
    store.add({Op::neg, Op::bit_not}, negate);
    store.add(Op::xadd, exchange_and_add);
    store.add(Op::cmpxchg, compare_and_exchange);
    store.add(Op::cmpxchg_pair, compare_and_exchange_pair);
    store.add({Op::mul, Op::imul}, multiply);
    store.add(Op::imul_short, multiply_short);
    store.add(Op::mulx, multiply_without_flags);
    store.add({Op::div, Op::idiv}, divide);
}

} // namespace callsim::x86
