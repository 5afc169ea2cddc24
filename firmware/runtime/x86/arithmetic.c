/* What gcc calls for integers of two registers, and for bit counts. */

#ifdef __x86_64__
typedef __int128 Signed;
typedef unsigned __int128 Unsigned;
#define HELPER(name, operands) __##name##ti##operands
#else
typedef long long Signed;
typedef unsigned long long Unsigned;
#define HELPER(name, operands) __##name##di##operands
#endif

enum { half_bits = 8 * sizeof(long) };

WEAK Unsigned HELPER(udivmod, 4)(Unsigned dividend, Unsigned divisor, Unsigned* remainder) {
    Unsigned quotient = 0;
    if (divisor >> half_bits == 0) {
        const unsigned long by = divisor, high = dividend >> half_bits;
        unsigned long low = dividend, rest = high != 0 ? high % by : 0;
        __asm__("div %2" : "+a"(low), "+d"(rest) : "r"(by) : "cc");
        quotient = (Unsigned)(high != 0 ? high / by : 0) << half_bits | low;
        dividend = rest;
    } else {
        for (int shift = __builtin_clzl(divisor >> half_bits); shift >= 0; --shift) {
            const int fits = dividend >= divisor << shift;
            dividend -= fits ? divisor << shift : 0;
            quotient = quotient << 1 | fits;
        }
    }
    if (remainder != NULL)
        *remainder = dividend;
    return quotient;
}

WEAK Signed HELPER(divmod, 4)(Signed dividend, Signed divisor, Signed* remainder) {
    Unsigned rest;
    const Unsigned quotient = HELPER(udivmod, 4)(dividend < 0 ? -(Unsigned)dividend : dividend,
                                                 divisor < 0 ? -(Unsigned)divisor : divisor, &rest);
    *remainder = dividend < 0 ? -rest : rest;
    return (dividend ^ divisor) < 0 ? -quotient : quotient;
}

WEAK Unsigned HELPER(udiv, 3)(Unsigned a, Unsigned b) { return HELPER(udivmod, 4)(a, b, NULL); }
WEAK Unsigned HELPER(umod, 3)(Unsigned a, Unsigned b) { return HELPER(udivmod, 4)(a, b, &a), a; }
WEAK Signed HELPER(div, 3)(Signed a, Signed b) { return HELPER(divmod, 4)(a, b, &a); }
WEAK Signed HELPER(mod, 3)(Signed a, Signed b) { return HELPER(divmod, 4)(a, b, &a), a; }

WEAK int __popcountdi2(uint64_t value) {
    int ones = 0;
    for (; value != 0; value >>= 1)
        ones += value & 1;
    return ones;
}

WEAK int __popcountsi2(uint32_t value) { return __popcountdi2(value); }
WEAK int __ctzdi2(uint64_t value) { return __popcountdi2(~value & (value - 1)); }
WEAK int __ffsdi2(uint64_t value) { return value != 0 ? __ctzdi2(value) + 1 : 0; }

WEAK int __clrsbdi2(int64_t value) {
    value = value < 0 ? ~value : value;
    return value != 0 ? __builtin_clzll(value) - 1 : 63;
}

WEAK int __clrsbsi2(int32_t value) { return __clrsbdi2(value) - 32; }
