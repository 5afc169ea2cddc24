#include "callsim/cpu/i8086/alu.hpp"

#include <utility>

namespace callsim::i8086 {

using micro::Function;

Word Alu::operate(Function function, Word a, Word b) {
    switch (function) {
    case Function::pass:
        return a;
    case Function::second:
        return b;
    case Function::sum:
        return a + b;
    case Function::difference:
        return a - b;
    case Function::toggle:
        return a ^ 1;
    case Function::times_four:
        return a * 4;
    case Function::advance: {
        const int size = mask_ == 0xFF ? 1 : 2;
        return static_cast<Word>(is_set(flag::direction) ? a - size : a + size);
    }
    case Function::extend:
        return static_cast<Word>(static_cast<std::int8_t>(a));
    case Function::aaa:
    case Function::aas:
        return static_cast<Word>(ascii_adjust(a, function == Function::aas));
    case Function::load_flags:
        return flags_ = (a & flag::writable) | flag::always_set;
    default:
        return static_cast<Word>(compute(function, a & mask_, b & mask_) & mask_);
    }
}

unsigned Alu::compute(Function function, unsigned a, unsigned b) {
    const bool carry = is_set(flag::carry);
    switch (function) {
    case Function::add:
    case Function::adc:
        return add(a, b, carry && function == Function::adc);
    case Function::sub:
    case Function::cmp:
    case Function::sbb:
        return subtract(a, b, carry && function == Function::sbb);
    case Function::bit_or:
        return logic(a | b);
    case Function::bit_and:
        return logic(a & b);
    case Function::bit_xor:
        return logic(a ^ b);
    case Function::inc:
    case Function::dec: {
        const unsigned result =
            function == Function::inc ? add(a, 1, false) : subtract(a, 1, false);
        set(flag::carry, carry);
        return result;
    }
    case Function::complement:
        return ~a;
    case Function::neg:
        return subtract(0, a, false);
    case Function::daa:
    case Function::das:
        return decimal_adjust(a, function == Function::das);
    case Function::sign_fill:
        return is_negative(a) ? mask_ : 0;
    case Function::carry_fill:
        return carry ? mask_ : 0;
    default:
        return function <= Function::sar ? shift(function, a) : through_link(function, a, b);
    }
}

unsigned Alu::set_flags(unsigned result, bool carry, unsigned half_carries, unsigned overflows) {
    result &= mask_;
    flags_ = static_cast<Word>(
        (flags_ & ~flag::arithmetic) | (carry ? flag::carry : 0) |
        (half_carries & flag::auxiliary) |
        (__builtin_parity(result & 0xFF) == 0 ? flag::parity : 0) | (result == 0 ? flag::zero : 0) |
        (is_negative(result) ? flag::sign : 0) | (is_negative(overflows) ? flag::overflow : 0));
    return result;
}

unsigned Alu::add(unsigned a, unsigned b, bool carry) {
    const unsigned sum = a + b + (carry ? 1 : 0);
    return set_flags(sum, sum > mask_, a ^ b ^ sum, (a ^ sum) & (b ^ sum));
}

unsigned Alu::subtract(unsigned a, unsigned b, bool borrow) {
    const unsigned rest = a - b - (borrow ? 1 : 0);
    return set_flags(rest, rest > mask_, a ^ b ^ rest, (a ^ b) & (a ^ rest));
}

unsigned Alu::logic(unsigned result) {
    return set_flags(result, false, 0, 0);
}

/// By one place.
unsigned Alu::shift(Function function, unsigned a) {
    const bool low_bit = (a & 1) != 0;
    const auto rotated = [&](unsigned result, bool carry) {
        set(flag::carry, carry);
        set(flag::overflow, is_negative(a ^ result));
        return result;
    };
    switch (function) {
    case Function::rol:
        return rotated(a << 1 | (is_negative(a) ? 1 : 0), is_negative(a));
    case Function::ror:
        return rotated(a >> 1 | (low_bit ? top_ : 0), low_bit);
    case Function::rcl:
        return rotated(a << 1 | (is_set(flag::carry) ? 1 : 0), is_negative(a));
    case Function::rcr:
        return rotated(a >> 1 | (is_set(flag::carry) ? top_ : 0), low_bit);
    case Function::shl:
        return add(a, a, false);
    case Function::shr:
        return rotated(logic(a >> 1), low_bit);
    case Function::sar:
        return rotated(logic(a >> 1 | (a & top_)), low_bit);
    default:
        return logic(mask_);
    }
}

unsigned Alu::decimal_adjust(unsigned al, bool subtracts) {
    const bool low = is_set(flag::auxiliary) || (al & 0xF) > 9;
    // With AF set the chip's threshold is higher than Intel's later manuals say.
    const bool high = is_set(flag::carry) || al > (is_set(flag::auxiliary) ? 0x9F : 0x99);
    const unsigned correction = (low ? 0x06 : 0) | (high ? 0x60 : 0);
    const unsigned result =
        subtracts ? subtract(al, correction, false) : add(al, correction, false);
    set(flag::auxiliary, low);
    set(flag::carry, high);
    return result;
}

/// Unlike later processors, the 8086 lets nothing carry from AL into AH.
unsigned Alu::ascii_adjust(unsigned ax, bool subtracts) {
    const unsigned adjusts = is_set(flag::auxiliary) || (ax & 0xF) > 9 ? 1 : 0;
    const unsigned al =
        subtracts ? subtract(ax & 0xFF, 6 * adjusts, false) : add(ax & 0xFF, 6 * adjusts, false);
    set(flag::auxiliary | flag::carry, adjusts != 0);
    return ((ax & 0xFF00) + (subtracts ? -adjusts : adjusts) * 0x100) | (al & 0xF);
}

unsigned Alu::through_link(Function function, unsigned a, unsigned b) {
    switch (function) {
    case Function::link_add:
        link_ = a + b > mask_;
        return a + b;
    case Function::link_left:
        return a << 1 | (std::exchange(link_, is_negative(a)) ? 1 : 0);
    case Function::link_right:
        return a >> 1 | (std::exchange(link_, (a & 1) != 0) ? top_ : 0);
    case Function::link_negate:
        link_ = a != 0;
        return -a;
    case Function::link_negate_high:
        return link_ ? ~a : -a;
    case Function::link_compare:
        link_ = a < b;
        return subtract(a, b, false);
    default:
        return change_flags(function, a, b);
    }
}

unsigned Alu::change_flags(Function function, unsigned a, unsigned b) {
    switch (function) {
    case Function::product_flags:
    case Function::signed_product_flags:
        // The product fits if its upper half only extends the lower.
        add(a, 0, function == Function::signed_product_flags && is_negative(b));
        set(flag::carry | flag::overflow, !is_set(flag::zero));
        break;
    case Function::quotient_flags:
        set(flag::carry, is_negative(a));
        break;
    case Function::signed_quotient_flags:
        set(flag::carry | flag::overflow, false);
        break;
    case Function::load_low_flags:
        flags_ = static_cast<Word>((flags_ & 0xFF00) | (a & flag::writable) | flag::always_set);
        break;
    case Function::cmc:
        flags_ ^= flag::carry;
        break;
    case Function::clc:
    case Function::stc:
        set(flag::carry, function == Function::stc);
        break;
    case Function::cli:
    case Function::sti:
        set(flag::interrupt, function == Function::sti);
        break;
    case Function::mask_interrupts:
        set(flag::interrupt | flag::trap, false);
        break;
    default:
        set(flag::direction, function == Function::set_direction);
    }
    return flags_;
}

bool Alu::holds(unsigned condition) const {
    const bool is_less = is_set(flag::sign) != is_set(flag::overflow);
    constexpr std::array<Word, 8> tested = {
        flag::overflow, flag::carry,  flag::zero, flag::carry | flag::zero,
        flag::sign,     flag::parity, 0,          flag::zero};
    const unsigned pair = condition >> 1 & 7;
    return (is_set(tested[pair]) || (pair >= 6 && is_less)) != (condition % 2 != 0);
}

void Alu::show(Cycles now, Word a, Word b, Word result) {
    a_probe_.set(now, a);
    b_probe_.set(now, b);
    result_probe_.set(now, result);
    link_probe_.set(now, link_);
}

} // namespace callsim::i8086
