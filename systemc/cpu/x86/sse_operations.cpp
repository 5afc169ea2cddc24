#include "callsim/cpu/x86/sse_operations.hpp"

#ifdef __x86_64__

#include <Zydis/Mnemonic.h>

#include <bit>

namespace callsim::x86 {
namespace {

using Operands = SseOperation::Operands;
using SseTable = std::array<SseOperation, ZYDIS_MNEMONIC_MAX_VALUE + 1>;

// A number takes the clocks of the x87 instruction that does the same; these are our own choice.
constexpr unsigned add_clocks = 14;
constexpr unsigned multiply_clocks = 16;
constexpr unsigned divide_clocks = 73;
constexpr unsigned root_clocks = 85;
constexpr unsigned compare_clocks = 4;
constexpr unsigned from_integer_clocks = 14;
constexpr unsigned to_integer_clocks = 31;
constexpr unsigned resize_clocks = 7;

template <typename Lane>
auto lanes_of(Vector vector) {
    return std::bit_cast<std::array<Lane, sizeof vector / sizeof(Lane)>>(vector);
}

/// The immediate picks some lanes, from the first on. The lower half of them come from `low`.
template <typename Lane>
Vector shuffled(Vector low, Vector high, Word picks, unsigned first = 0) {
    constexpr unsigned count = sizeof(Lane) == 8 ? 2 : 4;
    auto result = lanes_of<Lane>(high);
    for (unsigned lane = 0; lane < count; ++lane, picks /= count) {
        result[first + lane] = lanes_of<Lane>(lane < count / 2 ? low : high)[first + picks % count];
    }
    return std::bit_cast<Vector>(result);
}

void shift_bytes(Operands& x) {
    const auto whole = std::bit_cast<__uint128_t>(x.a);
    const Word bits = 8 * x.b[0];
    x.a = std::bit_cast<Vector>(bits >= 128                              ? 0
                                : x.in.mnemonic == ZYDIS_MNEMONIC_PSLLDQ ? whole << bits
                                                                         : whole >> bits);
}

/// A load clears the rest of the register, and a move between registers keeps it.
template <unsigned Bytes>
void move_scalar(Operands& x) {
    x.a = x.in.operands[1].is_memory() ? Vector{} : x.a;
    x.a[0] = (x.a[0] & ~mask_of(Bytes)) | (x.b[0] & mask_of(Bytes));
}

void move_high_half(Operands& x) {
    x.a = x.in.operands[0].is_memory() ? Vector{x.b[1], 0} : Vector{x.a[0], x.b[0]};
}

void insert_word(Operands& x) {
    auto words = lanes_of<std::uint16_t>(x.a);
    words[x.in.immediate % 8] = static_cast<std::uint16_t>(x.b[0]);
    x.a = std::bit_cast<Vector>(words);
}

// The host runs the instruction of the same name.
// clang-format off
#define ON_VECTORS(TEXT) asm volatile(TEXT " %1, %0" : "+x"(x.a) : "x"(x.b))
#define TO_GENERAL(TEXT, TYPE) TYPE number; asm volatile(TEXT " %1, %0" : "=r"(number) : "x"(x.b)); x.a[0] = number
#define DEFINE(NAME, ...) table[ZYDIS_MNEMONIC_##NAME] = {__VA_ARGS__}
#define INTEGER(NAME, CLOCKS) DEFINE(NAME, [](Operands& x) { ON_VECTORS(#NAME); }, CLOCKS)
#define REAL(NAME, CLOCKS) DEFINE(NAME, [](Operands& x) { ON_VECTORS(#NAME); }, CLOCKS, true)
#define ALL_SHAPES(NAME, CLOCKS) REAL(NAME##SS, CLOCKS); REAL(NAME##SD, CLOCKS); REAL(NAME##PS, 4 * (CLOCKS)); REAL(NAME##PD, 2 * (CLOCKS))
#define SIGNS(NAME) DEFINE(NAME, [](Operands& x) { TO_GENERAL(#NAME, std::uint32_t); })
#define TO_INTEGER(NAME) DEFINE(NAME, [](Operands& x) { \
    if (x.in.operands[0].size == 8) { TO_GENERAL(#NAME, Word); } else { TO_GENERAL(#NAME, std::uint32_t); } \
    }, to_integer_clocks, true)
#define FROM_INTEGER(NAME) DEFINE(NAME, [](Operands& x) { \
    asm volatile(#NAME " %1, %0" : "+x"(x.a) : "r"(sign_extend(x.b[0], x.in.operands[1].size))); \
    }, from_integer_clocks, true)
#define TO_FLAGS(NAME) DEFINE(NAME, [](Operands& x) { \
    asm volatile(#NAME " %4, %3" : "=@ccz"(x.flags.zero), "=@ccp"(x.flags.parity), "=@ccc"(x.flags.carry) : "x"(x.a), "x"(x.b)); \
    x.flags.overflow = x.flags.sign = x.flags.adjust = false; \
    }, compare_clocks, true)
#define TO_MASK(NAME, LANES) DEFINE(NAME, [](Operands& x) { switch (x.in.immediate % 8) { \
    case 0: ON_VECTORS(#NAME " $0,"); break; case 1: ON_VECTORS(#NAME " $1,"); break; \
    case 2: ON_VECTORS(#NAME " $2,"); break; case 3: ON_VECTORS(#NAME " $3,"); break; \
    case 4: ON_VECTORS(#NAME " $4,"); break; case 5: ON_VECTORS(#NAME " $5,"); break; \
    case 6: ON_VECTORS(#NAME " $6,"); break; default: ON_VECTORS(#NAME " $7,"); } \
    }, (LANES) * compare_clocks, true)

void add_sse_moves(SseTable& table) {
    for (const ZydisMnemonic whole :
         {ZYDIS_MNEMONIC_MOVAPS, ZYDIS_MNEMONIC_MOVAPD, ZYDIS_MNEMONIC_MOVUPS, ZYDIS_MNEMONIC_MOVUPD,
          ZYDIS_MNEMONIC_MOVDQA, ZYDIS_MNEMONIC_MOVDQU, ZYDIS_MNEMONIC_MOVNTPS, ZYDIS_MNEMONIC_MOVNTPD,
          ZYDIS_MNEMONIC_MOVNTDQ}) {
        table[whole] = {[](Operands& x) { x.a = x.b; }, 0};
    }
    DEFINE(MOVD, [](Operands& x) { x.a = Vector{x.b[0] & mask_of(4), 0}; }, 0);
    DEFINE(MOVQ, [](Operands& x) { x.a = Vector{x.b[0], 0}; }, 0);
    DEFINE(MOVSS, move_scalar<4>, 0);
    DEFINE(MOVSD, move_scalar<8>, 0);
    DEFINE(MOVLPS, [](Operands& x) { x.a[0] = x.b[0]; }, 0);
    DEFINE(MOVLPD, [](Operands& x) { x.a[0] = x.b[0]; }, 0);
    DEFINE(MOVHPS, move_high_half, 0);
    DEFINE(MOVHPD, move_high_half, 0);
    INTEGER(MOVHLPS, 0); INTEGER(MOVLHPS, 0);
    SIGNS(MOVMSKPS); SIGNS(MOVMSKPD); SIGNS(PMOVMSKB);
    DEFINE(PEXTRW, [](Operands& x) { x.a[0] = lanes_of<std::uint16_t>(x.b)[x.in.immediate % 8]; });
    DEFINE(PINSRW, insert_word);
    DEFINE(SHUFPS, [](Operands& x) { x.a = shuffled<std::uint32_t>(x.a, x.b, x.in.immediate); });
    DEFINE(SHUFPD, [](Operands& x) { x.a = shuffled<Word>(x.a, x.b, x.in.immediate); });
    DEFINE(PSHUFD, [](Operands& x) { x.a = shuffled<std::uint32_t>(x.b, x.b, x.in.immediate); });
    DEFINE(PSHUFLW, [](Operands& x) { x.a = shuffled<std::uint16_t>(x.b, x.b, x.in.immediate); });
    DEFINE(PSHUFHW, [](Operands& x) { x.a = shuffled<std::uint16_t>(x.b, x.b, x.in.immediate, 4); });
    INTEGER(UNPCKLPS, 1); INTEGER(UNPCKHPS, 1); INTEGER(UNPCKLPD, 1); INTEGER(UNPCKHPD, 1);
    INTEGER(PUNPCKLBW, 1); INTEGER(PUNPCKLWD, 1); INTEGER(PUNPCKLDQ, 1); INTEGER(PUNPCKLQDQ, 1);
    INTEGER(PUNPCKHBW, 1); INTEGER(PUNPCKHWD, 1); INTEGER(PUNPCKHDQ, 1); INTEGER(PUNPCKHQDQ, 1);
    INTEGER(PACKSSWB, 1); INTEGER(PACKSSDW, 1); INTEGER(PACKUSWB, 1);
}

void add_sse_integers(SseTable& table) {
    INTEGER(PAND, 1); INTEGER(PANDN, 1); INTEGER(POR, 1); INTEGER(PXOR, 1);
    INTEGER(ANDPS, 1); INTEGER(ANDNPS, 1); INTEGER(ORPS, 1); INTEGER(XORPS, 1);
    INTEGER(ANDPD, 1); INTEGER(ANDNPD, 1); INTEGER(ORPD, 1); INTEGER(XORPD, 1);
    INTEGER(PADDB, 1); INTEGER(PADDW, 1); INTEGER(PADDD, 1); INTEGER(PADDQ, 1);
    INTEGER(PSUBB, 1); INTEGER(PSUBW, 1); INTEGER(PSUBD, 1); INTEGER(PSUBQ, 1);
    INTEGER(PADDSB, 1); INTEGER(PADDSW, 1); INTEGER(PADDUSB, 1); INTEGER(PADDUSW, 1);
    INTEGER(PSUBSB, 1); INTEGER(PSUBSW, 1); INTEGER(PSUBUSB, 1); INTEGER(PSUBUSW, 1);
    INTEGER(PCMPEQB, 1); INTEGER(PCMPEQW, 1); INTEGER(PCMPEQD, 1);
    INTEGER(PCMPGTB, 1); INTEGER(PCMPGTW, 1); INTEGER(PCMPGTD, 1);
    INTEGER(PMINUB, 1); INTEGER(PMAXUB, 1); INTEGER(PMINSW, 1); INTEGER(PMAXSW, 1);
    INTEGER(PAVGB, 1); INTEGER(PAVGW, 1); INTEGER(PSADBW, 1);
    INTEGER(PSLLW, 1); INTEGER(PSLLD, 1); INTEGER(PSLLQ, 1); INTEGER(PSRAW, 1);
    INTEGER(PSRLW, 1); INTEGER(PSRLD, 1); INTEGER(PSRLQ, 1); INTEGER(PSRAD, 1);
    DEFINE(PSLLDQ, shift_bytes);
    DEFINE(PSRLDQ, shift_bytes);
    INTEGER(PMULLW, multiply_clocks); INTEGER(PMULHW, multiply_clocks); INTEGER(PMULHUW, multiply_clocks);
    INTEGER(PMULUDQ, multiply_clocks); INTEGER(PMADDWD, multiply_clocks);
}

void add_sse_reals(SseTable& table) {
    ALL_SHAPES(ADD, add_clocks); ALL_SHAPES(SUB, add_clocks); ALL_SHAPES(MUL, multiply_clocks);
    ALL_SHAPES(DIV, divide_clocks); ALL_SHAPES(SQRT, root_clocks);
    ALL_SHAPES(MIN, compare_clocks); ALL_SHAPES(MAX, compare_clocks);
    REAL(RCPSS, multiply_clocks); REAL(RCPPS, 4 * multiply_clocks);
    REAL(RSQRTSS, multiply_clocks); REAL(RSQRTPS, 4 * multiply_clocks);
    TO_FLAGS(COMISS); TO_FLAGS(COMISD); TO_FLAGS(UCOMISS); TO_FLAGS(UCOMISD);
    TO_MASK(CMPSS, 1); TO_MASK(CMPSD, 1); TO_MASK(CMPPS, 4); TO_MASK(CMPPD, 2);
    FROM_INTEGER(CVTSI2SS); FROM_INTEGER(CVTSI2SD);
    TO_INTEGER(CVTSS2SI); TO_INTEGER(CVTSD2SI); TO_INTEGER(CVTTSS2SI); TO_INTEGER(CVTTSD2SI);
    REAL(CVTSS2SD, resize_clocks); REAL(CVTPS2PD, 2 * resize_clocks);
    REAL(CVTSD2SS, resize_clocks); REAL(CVTPD2PS, 2 * resize_clocks);
    REAL(CVTDQ2PS, 4 * from_integer_clocks); REAL(CVTDQ2PD, 2 * from_integer_clocks);
    REAL(CVTPS2DQ, 4 * to_integer_clocks); REAL(CVTTPS2DQ, 4 * to_integer_clocks);
    REAL(CVTPD2DQ, 2 * to_integer_clocks); REAL(CVTTPD2DQ, 2 * to_integer_clocks);
}
// clang-format on

} // namespace

const SseOperation& sse_operation(std::uint16_t mnemonic) {
    static const SseTable operations = [] {
        SseTable table{};
        add_sse_moves(table);
        add_sse_integers(table);
        add_sse_reals(table);
        return table;
    }();
    return operations[mnemonic];
}

} // namespace callsim::x86

#endif
