/* Prints, for each instruction, a hash of its results and defined flags on seeded operands. */
#include <stdio.h>

typedef unsigned WORD word;

enum { carry = 0x1, zero = 0x40, sign = 0x80, overflow = 0x800, all = carry | zero | sign | overflow };

static unsigned seed = 1;

static unsigned next(void) {
    seed = seed * 1664525 + 1013904223;
    return seed ^ seed >> 15;
}

static word operand(void) {
    word bits = (word)next() << 16 << 16;
    bits |= next();
    switch (next() % 5) {
    case 0: return 0;
    case 1: return bits & 0x3F7F;
    case 2: return bits >> next() % (8 * sizeof bits);
    default: return bits;
    }
}

#define TRY(text, defined)                                                                         \
    do {                                                                                           \
        unsigned hash = 0;                                                                         \
        for (int round = 0; round < 500; ++round) {                                                \
            word a = operand(), b = operand(), d = operand(), m = operand();                       \
            unsigned long flags;                                                                   \
            asm(text "; pushf; pop %[f]"                                                           \
                : [a] "+a"(a), [b] "+c"(b), "+d"(d), [m] "+m"(m), [f] "=S"(flags)::"cc");          \
            word sum = a + 3 * b + 5 * m + (flags & (defined));                                    \
            hash = hash * 31 + (unsigned)sum + 7 * (unsigned)(sum >> 16 >> 16);                    \
        }                                                                                          \
        printf("%s %x\n", text, hash);                                                             \
    } while (0)

int main(void) {
    TRY("andn %[m], %[b], %[a]", all);
    TRY("bextr %[b], %[m], %[a]", carry | zero | overflow);
    TRY("blsi %[m], %[a]", all);
    TRY("blsmsk %[b], %[a]", all);
    TRY("blsr %[m], %[a]", all);
    TRY("bzhi %[b], %[m], %[a]", all);
    TRY("mulx %[m], %[b], %[a]", 0);
    TRY("mulx %[b], %[a], %[a]", 0);
    TRY("pdep %[m], %[b], %[a]", 0);
    TRY("pext %[m], %[b], %[a]", 0);
    TRY("rorx $43, %[m], %[a]", 0);
    TRY("sarx %[b], %[m], %[a]", 0);
    TRY("shlx %[b], %[a], %[a]", 0);
    TRY("shrx %[b], %[m], %[a]", 0);
    TRY("movbe %[m], %[a]", 0);
    TRY("movbe %[b], %[m]", 0);
    TRY("popcnt %[m], %[a]", all);
    TRY("bsf %[m], %[a]; cmovz %[b], %[a]", zero);
    TRY("bsr %[m], %[a]; cmovz %[b], %[a]", zero);
    return 0;
}
