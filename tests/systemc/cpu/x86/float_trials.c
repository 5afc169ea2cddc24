/* Runs each instruction of trials.s on a random state, and prints a hash of the state after it. The
   same file runs on the host and in the simulator. */

#include <stdint.h>
#include <stdio.h>
#include <string.h>

__asm__(".text; .balign 16; trials: .include \"trials.s\"");
extern char trials[];

static struct {
    uint16_t control, status, tags, opcode;
    uint64_t places[2];
    uint32_t mxcsr, mxcsr_mask;
    uint64_t x87[8][2], xmm[16][2], unused[12];
} __attribute__((aligned(16))) state, clean;
static uint64_t memory[16] __attribute__((aligned(16)));

static uint64_t random_bits(void) {
    static uint64_t bits = 88172645463325252;
    bits ^= bits << 13, bits ^= bits >> 7, bits ^= bits << 17;
    return bits;
}

/* Plain doubles and floats, small integers, the edges of each, or any bits at all. */
static uint64_t random_value(void) {
    static const uint64_t edges[] = {0, 1ULL << 63, 0x7FF0ULL << 48, 0x7FF8ULL << 48, 0x7FF4ULL << 48,
                                     0x7F8000007FC00000, 0x0000000180000000, 0x80007FFF807FFF00, -1};
    const uint64_t bits = random_bits();
    switch ((unsigned)random_bits() % 5) {
    case 0: return (bits & 0x80FFFFFFFFFFFFFF) | 0x40ULL << 56;
    case 1: return (bits & 0x87FFFFFF87FFFFFF) | 0x4000000040000000;
    case 2: return bits & 63;
    case 3: return edges[(unsigned)bits % 9];
    default: return bits;
    }
}

static void fill(uint64_t* words, unsigned count) {
    while (count-- != 0)
        *words++ = random_value();
}

static uint32_t hash_of(uint32_t hash, const void* words, unsigned bytes) {
    for (unsigned at = 0; at < bytes / 4; ++at) {
        uint32_t word;
        memcpy(&word, (const char*)words + 4 * at, 4);
        hash = ((hash << 5 | hash >> 27) ^ word) * 16777619;
    }
    return hash;
}

static void choose_state(void) {
    const unsigned bits = random_bits();
    state.control = 0x7F | (bits & 0xC00) | (bits & 0x300 ? 0x200 | (bits & 0x100) : 0);
    state.status = bits >> 16 & 0x4700; /* the top is register 0 */
    state.tags = bits & 0xF ? 0x3F : 0xFF;
    state.mxcsr = 0x1F80 | (bits & 0x6000) | (bits & 0x70 ? 0 : 0x8040);
    for (unsigned at = 0; at < 8; ++at) {
        const unsigned kind = random_bits();
        state.x87[at][0] = random_value() | (kind & 15 ? 1ULL << 63 : 0);
        state.x87[at][1] = kind & 0x70 ? (kind & 0x8000) | (0x3FF8 + (kind >> 16 & 31)) : random_value() & 0xFFFF;
    }
    fill(state.xmm[0], 32);
    fill(memory, 16);
}

int main(void) {
    __asm__("fxsave %0" : "=m"(clean));
    for (unsigned trial = 0; trial < TRIALS; ++trial) {
        choose_state();
        uintptr_t accumulator = random_value(), flags = (random_bits() & 0x8D5) | 0x202;
        __asm__ volatile("fxrstor %2; push %1; popf; call *%4; pushf; pop %1; fxsave %2; fxrstor %3"
                         : "+a"(accumulator), "+c"(flags), "+m"(state)
                         : "m"(clean), "d"(trials + 16 * trial), "S"(memory), "D"(memory + 3)
                         : "memory", "cc");
        state.opcode = 0;
        printf("%lx %x %x %x %x %x\n", (unsigned long)accumulator, (unsigned)flags & 0x8D5, state.mxcsr,
               hash_of(0, &state, 8), hash_of(0, state.x87, 128 + 16 * 2 * sizeof(void*)),
               hash_of(0, memory, sizeof memory));
    }
}
