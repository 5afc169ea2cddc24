// CVD doubles a decimal number and CVB halves one, a bit in each step.

#include "callsim/cpu/s360/control_store.hpp"
#include "callsim/cpu/s360/packed.hpp"

namespace callsim::s360 {
namespace {

constexpr Double each_digit = 0x1111'1111'1111'1111;

Double doubled_decimal(Double digits, Word carry) {
    const Double fives_and_above = (digits + 3 * each_digit) >> 3 & each_digit;
    return (digits + 3 * fives_and_above) << 1 | carry;
}

Double halved_decimal(Double digits) {
    digits >>= 1;
    return digits - 3 * (digits >> 3 & each_digit);
}

void convert_to_decimal(Datapath& d) {
    const Word address = d.instruction.address;
    Datapath::require_boundary(address, 8);
    Word binary = d.alu.left = d.gpr[d.instruction.r1()];
    d.step("L = R1");
    const bool is_below_zero = is_negative(binary);
    if (is_below_zero) {
        binary = d.alu.subtract(0, binary);
        d.step("complement it");
    }
    d.steps(8, "look for the first digit");
    const unsigned bits = (static_cast<unsigned>(std::bit_width(binary)) + 3) / 4 * 4;
    d.steps(bits == 0 ? 0 : 2, "set the count");
    if (bits == 32) {
        d.steps(13 + 2 * std::countl_zero(binary), "work on both words of the result");
    }
    Double digits = 0;
    for (unsigned done = 0; done < bits; ++done) {
        if (done != 0 && done % 8 == 0) {
            d.step("take the next byte");
        }
        digits = doubled_decimal(digits, binary >> (bits - 1 - done) & 1);
        d.alu.put("double decimal", static_cast<Word>(digits));
        d.step("double the result, and add a bit");
    }
    digits = digits << 4 | d.psw.sign(is_below_zero);
    d.steps(3, "append the sign");
    d.write({address + 4, 4, static_cast<Word>(digits)}, "step the address");
    d.write({address, 4, static_cast<Word>(digits >> 32)});
}

void convert_to_binary(Datapath& d) {
    const Word address = d.instruction.address;
    Datapath::require_boundary(address, 8);
    d.step("test the boundary");
    Double digits = Double{d.read(address, "step the address")} << 32;
    d.steps(2, "check the high digits");
    digits |= d.read(address + 4, "keep the high word");
    const bool is_below_zero = is_minus(digits & 15);
    digits >>= 4;
    for (unsigned place = 0; place < 60; place += 4) {
        checked_digit(digits >> place & 15);
    }
    d.steps(4, "check the sign and the low digits");
    Double binary = 0;
    for (unsigned bit = 0; digits != 0 || bit == 0 || bit % 4 != 0; ++bit) {
        d.steps(digits >> 32 != 0 ? 3 : 0, "halve the high word");
        binary |= (digits & 1) << bit;
        digits = halved_decimal(digits);
        d.alu.put("halve decimal", static_cast<Word>(digits));
        d.step("halve the operand, and keep a bit");
    }
    d.steps(4, "align the result");
    auto result = static_cast<Word>(binary);
    if (is_below_zero) {
        result = d.alu.subtract(0, result);
        d.step("complement it");
    }
    d.gpr.write(d.instruction.r1(), result);
    d.step("R1 = result");
    if (binary > (is_below_zero ? 0x8000'0000 : 0x7FFF'FFFF)) {
        throw ProgramCheck{Exception::fixed_point_divide, "CVB's result does not fit in 32 bits"};
    }
}

} // namespace

void add_conversion_routines(ControlStore& store) {
    store.add("CVD", convert_to_decimal);
    store.add("CVB", convert_to_binary);
}

} // namespace callsim::s360
