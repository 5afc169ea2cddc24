#pragma once

#include <array>
#include <cstdint>

namespace callsim::x86 {

using Word = std::uint64_t;

/// Flat 32-bit protected mode, or 64-bit mode. The value is the size of a stack slot.
enum class Mode : std::uint8_t { x32 = 4, x64 = 8 };

constexpr unsigned bytes_of(Mode mode) {
    return static_cast<unsigned>(mode);
}

/// A table is quicker than a shift by a size that is known only at run time.
inline constexpr auto masks_by_size = [] {
    std::array<Word, sizeof(Word) + 1> masks{};
    for (unsigned size = 1; size < masks.size(); ++size) {
        masks[size] = masks[size - 1] << 8 | 0xFF;
    }
    return masks;
}();

/// Sizes are in bytes, from 1 to 8.
constexpr Word mask_of(unsigned size) {
    return masks_by_size[size];
}
constexpr Word sign_of(unsigned size) {
    return mask_of(size) / 2 + 1;
}
constexpr std::int64_t sign_extend(Word value, unsigned size) {
    return static_cast<std::int64_t>(value << (64 - 8 * size)) >> (64 - 8 * size);
}

/// Numbered as in the encoding; r8 to r15 follow.
enum Register : std::uint8_t { ax, cx, dx, bx, sp, bp, si, di, r11 = 11, no_register = 16 };

/// What thread-local storage needs. These follow the general registers in the register file.
enum SegmentRegister : std::uint8_t {
    fs_base = no_register + 1,
    gs_base,
    fs_selector,
    gs_selector,
    thread_descriptor, ///< the base of the one segment that a 32-bit program can describe
};

/// The selectors of a Linux process.
constexpr Word code_selector(Mode mode) {
    return mode == Mode::x64 ? 0x33 : 0x23;
}
inline constexpr Word data_selector = 0x2B;
inline constexpr Word thread_selector = 0x63;

inline constexpr unsigned longest_instruction = 15;

// clang-format off
enum class Op : std::uint8_t {
    // What stops the run if it is executed.
    invalid, no_code, blank, floating_point, segment_use, unmodelled, trap, hlt,
    nop, mov, movzx, movsx, movbe, cmov, set, lea, xchg, bswap, widen, spread_sign, xlat,
    add, adc, sub, sbb, cmp, bit_and, bit_or, bit_xor, test, inc, dec, neg, bit_not,
    xadd, cmpxchg, cmpxchg_pair, mul, imul, imul_short, div, idiv,
    shl, shr, sar, rol, ror, rcl, rcr, shld, shrd,
    bt, bts, btr, btc, bsf, bsr, tzcnt, lzcnt, popcnt,
    andn, bextr, blsi, blsmsk, blsr, bzhi, mulx, pdep, pext, rorx, sarx, shlx, shrx,
    clc, stc, cmc, cld, std, lahf, sahf, rdtsc,
    movs, stos, lods, cmps, scas,
    push, pop, pushf, popf, pusha, popa, enter, leave,
    jmp, jcc, jcxz, loop, loope, loopne, call, ret, far_jmp, far_call, far_ret,
    interrupt, syscall,
    cpuid, load_segment, x87, sse, ldmxcsr, stmxcsr, fxsave, fxrstor,
};
// clang-format on
inline constexpr std::size_t op_count = static_cast<std::size_t>(Op::fxrstor) + 1;

struct Operand {
    enum class Kind : std::uint8_t { none, general, high_byte, memory, immediate, vector };

    Kind kind = Kind::none;
    std::uint8_t number = 0; ///< of the register
    std::uint8_t size = 0;

    [[nodiscard]] constexpr bool is_memory() const { return kind == Kind::memory; }
    [[nodiscard]] constexpr bool is_immediate() const { return kind == Kind::immediate; }
    [[nodiscard]] constexpr bool is(Register wanted) const {
        return kind == Kind::general && number == wanted;
    }
};

/// A set of general registers, a bit each.
using RegisterSet = std::uint16_t;

/// An instruction as the pipeline carries it.
struct Instruction {
    enum class Repeat : std::uint8_t { once, while_equal, while_different };

    Word address = 0;
    Word immediate = 0;                 ///< extended to 64 bits; for a relative branch, its target
    Word displacement = 0;              ///< an address that is relative to RIP is already absolute
    std::uint16_t second_immediate = 0; ///< ENTER's level, a far selector, or an x87 opcode

    Op op = Op::invalid;
    std::uint8_t length = 0;
    std::uint8_t size = 0;                    ///< of its operands
    std::uint8_t address_size = sizeof(Word); ///< an invalid instruction forms an address too
    std::uint8_t condition = 0;
    Repeat repeat = Repeat::once;
    std::array<Operand, 3> operands{};
    std::uint8_t base = no_register;
    std::uint8_t index = no_register;
    std::uint8_t scale = 0;

    // What the pipeline's timing depends on.
    std::uint8_t prefixes = 0; ///< those that take the decoder a clock
    bool has_displacement = false;
    bool has_immediate = false;
    bool is_locked = false; ///< by a LOCK prefix, or as an exchange with memory
    RegisterSet address_registers = 0;
    RegisterSet written = 0; ///< without the stack pointer of a push or a pop
    RegisterSet bytes_written = 0;
    RegisterSet words_read = 0; ///< as more than a byte

    std::uint8_t segment = no_register; ///< whose base is added to the address
    std::uint16_t mnemonic = 0; ///< a ZydisMnemonic, which tells x87 and SSE operations apart

    [[nodiscard]] constexpr Word next() const { return address + length; }
};

} // namespace callsim::x86
