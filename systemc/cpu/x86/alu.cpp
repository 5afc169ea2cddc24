#include "callsim/cpu/x86/alu.hpp"

namespace callsim::x86 {
namespace {

using Wide = __uint128_t;
using SignedWide = __int128_t;

bool bit_of(Wide value, unsigned number) {
    return (value >> number & 1) != 0;
}

} // namespace

Word Alu::shift(Op op, Word value, unsigned count, unsigned size) {
    if (count == 0) {
        return pass(value, count, value);
    }
    if (op >= Op::rol) {
        return pass(value, count, rotate(op, value, count, size));
    }
    const bool is_negative = (value & sign_of(size)) != 0;
    const Word fill = op == Op::sar && is_negative ? mask_of(size) : 0;
    if (op == Op::shl) {
        return shift_double(Op::shld, value, 0, count, size);
    }
    // A byte or a word can be shifted by more than its size.
    return shift_double(Op::shrd, value, fill, std::min(count, 8 * size + (fill == 0 ? 1 : 0)),
                        size);
}

Word Alu::shift_double(Op op, Word value, Word fill, unsigned count, unsigned size) {
    if (count == 0) {
        return pass(value, count, value);
    }
    const unsigned bits = 8 * size;
    const Wide both = op == Op::shld ? Wide{value} << bits | fill : Wide{fill} << bits | value;
    const Wide moved = op == Op::shld ? both << count >> bits : both >> count;
    const Word result = static_cast<Word>(moved) & mask_of(size);
    flags_.carry =
        op == Op::shld ? bit_of(both << (count - 1), 2 * bits - 1) : bit_of(both, count - 1);
    flags_.overflow = ((result ^ value) & sign_of(size)) != 0;
    return classify(value, count, result, size);
}

Word Alu::rotate(Op op, Word value, unsigned count, unsigned size) {
    const unsigned bits = 8 * size;
    const bool has_carry = op == Op::rcl || op == Op::rcr;
    const bool goes_left = op == Op::rol || op == Op::rcl;
    const unsigned ring_bits = bits + (has_carry ? 1 : 0);
    const unsigned left = goes_left ? count % ring_bits : ring_bits - count % ring_bits;
    const Wide ring = Wide{has_carry && flags_.carry} << bits | value;
    const Wide turned = ring << left | ring >> (ring_bits - left);
    const Word result = static_cast<Word>(turned) & mask_of(size);
    flags_.carry = bit_of(turned, has_carry ? bits : goes_left ? 0 : bits - 1);
    flags_.overflow = ((result ^ value) & sign_of(size)) != 0;
    return result;
}

Pair Alu::multiply(Word a, Word b, bool is_signed, unsigned size) {
    const Wide product =
        is_signed ? static_cast<Wide>(SignedWide{sign_extend(a, size)} * sign_extend(b, size))
                  : Wide{a} * b;
    const Pair halves{static_cast<Word>(product) & mask_of(size),
                      static_cast<Word>(product >> 8 * size) & mask_of(size)};
    const bool is_negative = is_signed && (halves.low & sign_of(size)) != 0;
    flags_.carry = flags_.overflow = halves.high != (is_negative ? mask_of(size) : 0);
    pass(a, b, halves.low);
    return halves;
}

std::optional<Pair> Alu::divide(Pair dividend, Word divisor, bool is_signed, unsigned size) {
    const bool is_negative = is_signed && (dividend.high & sign_of(size)) != 0;
    const bool by_negative = is_signed && (divisor & sign_of(size)) != 0;
    const Wide whole = Wide{dividend.high} << 8 * size | dividend.low;
    const Wide magnitude = is_negative ? -whole & ~Wide{0} >> (128 - 16 * size) : whole;
    const Word by = by_negative ? -divisor & mask_of(size) : divisor;
    const bool gives_negative = is_negative != by_negative;
    const Word largest = !is_signed ? mask_of(size) : sign_of(size) - (gives_negative ? 0 : 1);
    if (by == 0 || magnitude / by > largest) {
        return std::nullopt;
    }
    const auto quotient = static_cast<Word>(magnitude / by);
    const auto remainder = static_cast<Word>(magnitude % by);
    return Pair{
        pass(dividend.low, divisor, (gives_negative ? -quotient : quotient) & mask_of(size)),
        (is_negative ? -remainder : remainder) & mask_of(size)};
}

void Alu::show(Cycles now) {
    a_probe_.set(now, a_);
    b_probe_.set(now, b_);
    result_probe_.set(now, result_);
}

} // namespace callsim::x86
