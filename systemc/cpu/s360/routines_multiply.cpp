// Both work on magnitudes: multiplication by hexadecimal digits, division by bits.

#include "callsim/cpu/s360/control_store.hpp"

namespace callsim::s360 {
namespace {

struct WordPair {
    Word high = 0;
    Word low = 0;
};

Word magnitude_of(Datapath& d, Word value) {
    if (is_negative(value)) {
        value = d.alu.subtract(0, value);
        d.step("complement a negative operand");
    }
    return value;
}

WordPair complement(Datapath& d, WordPair value) {
    value.low = d.alu.subtract(0, value.low);
    d.step("complement the low word");
    value.high = d.alu.subtract(0, value.high, d.alu.carries());
    d.step("complement the high word");
    return value;
}

void store_pair(Datapath& d, unsigned r1, WordPair value) {
    d.gpr.write(r1, value.high);
    d.step("R1 = high word");
    d.gpr.write(r1 + 1, value.low);
    d.step("R1 + 1 = low word");
}

/// The smaller operand becomes the multiplier, and its zero digits take no addition.
WordPair multiply_magnitudes(Datapath& d, Word multiplicand, Word multiplier) {
    d.alu.subtract(multiplicand, multiplier);
    d.step("compare the operands");
    if (!d.alu.carries()) {
        std::swap(multiplicand, multiplier);
        d.step("exchange them");
    }
    WordPair product{0, multiplier};
    for (unsigned digits = 0; digits < 8; ++digits) {
        Word spill = 0; // the product's four bits above its high word
        if (const Word digit = product.low & 15; digit != 0) {
            const Double multiple = Double{multiplicand} * digit;
            d.step("select the digit's multiple");
            product.high = d.alu.add(product.high, static_cast<Word>(multiple));
            d.step("add it to the product");
            spill = d.alu.add(static_cast<Word>(multiple >> 32), 0, d.alu.carries());
            d.step("keep the carry");
        }
        product.low = d.alu.shift_right(product.high, product.low, 4);
        d.step("shift the low word by 4");
        product.high = d.alu.shift_right(spill, product.high, 4);
        d.step("shift the high word by 4");
    }
    return product;
}

void multiply_into_pair(Datapath& d, unsigned r1, Word multiplicand, Word multiplier) {
    const bool signs_differ = is_negative(multiplicand ^ multiplier);
    d.step("test the signs");
    multiplicand = magnitude_of(d, multiplicand);
    WordPair product = multiply_magnitudes(d, multiplicand, magnitude_of(d, multiplier));
    d.step("test the product's sign");
    if (signs_differ) {
        product = complement(d, product);
        d.ends_late = true;
    }
    store_pair(d, r1, product);
}

void multiply_register(Datapath& d) {
    const unsigned r1 = d.pair();
    d.step("test R1");
    register_operand(d);
    d.alu.left = d.gpr[r1 + 1];
    d.step("L = R1 + 1");
    multiply_into_pair(d, r1, d.alu.right, d.alu.left);
}

void multiply_word(Datapath& d) {
    const unsigned r1 = d.pair();
    Datapath::require_boundary(d.instruction.address, 4);
    multiply_into_pair(d, r1, d.gpr[r1 + 1], d.read(d.instruction.address, "read R1 + 1"));
}

void multiply_halfword(Datapath& d) {
    halfword_operand(d);
    const Word second = d.alu.right;
    const Word first = d.alu.left = d.gpr[d.instruction.r1()];
    d.step("L = R1");
    d.steps(3, "test the signs");
    const Word multiplicand = magnitude_of(d, second);
    const Word product = multiply_magnitudes(d, multiplicand, magnitude_of(d, first)).low;
    d.step("test the product's sign");
    const Word result =
        is_negative(first ^ second) ? d.alu.subtract(0, product) : d.alu.add(0, product);
    d.step("give the product its sign");
    d.gpr.write(d.instruction.r1(), result);
    d.step("R1 = low word");
    d.ends_late = true;
}

[[noreturn]] void refuse_division(Word divisor) {
    throw ProgramCheck{Exception::fixed_point_divide,
                       divisor == 0 ? "division by zero" : "the quotient does not fit in 32 bits"};
}

/// Leaves the remainder in the high word and the quotient in the low one. A subtraction that
/// fails is undone by the next; only the last one needs a step for that.
WordPair divide_magnitudes(Datapath& d, WordPair value, Word divisor) {
    d.alu.subtract(value.high, divisor);
    d.step("test for a quotient that is too long");
    if (d.alu.carries()) {
        refuse_division(divisor);
    }
    for (unsigned bit = 1; bit <= 32; ++bit) {
        const Word doubled = value.high << 1 | value.low >> 31;
        const Word difference = d.alu.subtract(doubled, divisor);
        value = {d.alu.carries() ? difference : doubled,
                 value.low << 1 | (d.alu.carries() ? 1 : 0)};
        d.step("shift and subtract the divisor");
        if (bit % 4 == 0) {
            d.step("keep a digit of the quotient");
        }
    }
    if (value.low % 2 == 0) {
        d.step("restore the remainder");
    }
    return value;
}

void divide_pair(Datapath& d, unsigned r1) {
    const Word divisor = d.alu.right;
    WordPair dividend{d.gpr[r1], d.gpr[r1 + 1]};
    d.steps(2, "read the dividend");
    const bool is_below_zero = is_negative(dividend.high);
    const bool signs_differ = is_negative(dividend.high ^ divisor);
    d.step("test the signs");
    if (is_below_zero) {
        dividend = complement(d, dividend);
    }
    WordPair result = divide_magnitudes(d, dividend, magnitude_of(d, divisor));
    d.step("test the quotient's range");
    if (result.low > (signs_differ ? 0x8000'0000 : 0x7FFF'FFFF)) {
        refuse_division(divisor);
    }
    result.high = is_below_zero ? d.alu.subtract(0, result.high) : result.high;
    d.step("give the remainder its sign");
    result.low = signs_differ ? d.alu.subtract(0, result.low) : result.low;
    d.step("give the quotient its sign");
    store_pair(d, r1, result);
    d.ends_late = signs_differ;
}

void divide_register(Datapath& d) {
    const unsigned r1 = d.pair();
    d.step("test R1");
    register_operand(d);
    divide_pair(d, r1);
}

void divide_word(Datapath& d) {
    const unsigned r1 = d.pair();
    word_operand(d);
    divide_pair(d, r1);
}

} // namespace

void add_multiply_routines(ControlStore& store) {
    store.add("MR", multiply_register);
    store.add("M", multiply_word);
    store.add("MH", multiply_halfword);
    store.add("DR", divide_register);
    store.add("D", divide_word);
}

} // namespace callsim::s360
