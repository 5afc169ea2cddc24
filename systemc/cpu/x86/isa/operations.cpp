#include "callsim/cpu/x86/isa/operations.hpp"

#include <algorithm>
#include <utility>

namespace callsim::x86 {
namespace {

// clang-format off
constexpr std::pair<ZydisMnemonic, Op> operations[] = {
    {ZYDIS_MNEMONIC_UD0, Op::trap},                 {ZYDIS_MNEMONIC_UD1, Op::trap},
    {ZYDIS_MNEMONIC_UD2, Op::trap},                 {ZYDIS_MNEMONIC_INT3, Op::trap},
    {ZYDIS_MNEMONIC_HLT, Op::hlt},                  {ZYDIS_MNEMONIC_NOP, Op::nop},
    {ZYDIS_MNEMONIC_PAUSE, Op::nop},                {ZYDIS_MNEMONIC_ENDBR32, Op::nop},
    {ZYDIS_MNEMONIC_ENDBR64, Op::nop},              {ZYDIS_MNEMONIC_RDSSPD, Op::nop},
    {ZYDIS_MNEMONIC_RDSSPQ, Op::nop},               {ZYDIS_MNEMONIC_LFENCE, Op::nop},
    {ZYDIS_MNEMONIC_SFENCE, Op::nop},               {ZYDIS_MNEMONIC_MFENCE, Op::nop},
    {ZYDIS_MNEMONIC_PREFETCH, Op::nop},             {ZYDIS_MNEMONIC_PREFETCHW, Op::nop},
    {ZYDIS_MNEMONIC_PREFETCHNTA, Op::nop},          {ZYDIS_MNEMONIC_PREFETCHT0, Op::nop},
    {ZYDIS_MNEMONIC_PREFETCHT1, Op::nop},           {ZYDIS_MNEMONIC_PREFETCHT2, Op::nop},
    {ZYDIS_MNEMONIC_MOV, Op::mov},                  {ZYDIS_MNEMONIC_MOVNTI, Op::mov},
    {ZYDIS_MNEMONIC_MOVZX, Op::movzx},              {ZYDIS_MNEMONIC_MOVSX, Op::movsx},
    {ZYDIS_MNEMONIC_MOVSXD, Op::movsx},             {ZYDIS_MNEMONIC_MOVBE, Op::movbe},
    {ZYDIS_MNEMONIC_LEA, Op::lea},                  {ZYDIS_MNEMONIC_XCHG, Op::xchg},
    {ZYDIS_MNEMONIC_BSWAP, Op::bswap},              {ZYDIS_MNEMONIC_CBW, Op::widen},
    {ZYDIS_MNEMONIC_CWDE, Op::widen},               {ZYDIS_MNEMONIC_CDQE, Op::widen},
    {ZYDIS_MNEMONIC_CWD, Op::spread_sign},          {ZYDIS_MNEMONIC_CDQ, Op::spread_sign},
    {ZYDIS_MNEMONIC_CQO, Op::spread_sign},          {ZYDIS_MNEMONIC_XLAT, Op::xlat},
    {ZYDIS_MNEMONIC_ADD, Op::add},                  {ZYDIS_MNEMONIC_ADC, Op::adc},
    {ZYDIS_MNEMONIC_SUB, Op::sub},                  {ZYDIS_MNEMONIC_SBB, Op::sbb},
    {ZYDIS_MNEMONIC_CMP, Op::cmp},                  {ZYDIS_MNEMONIC_AND, Op::bit_and},
    {ZYDIS_MNEMONIC_OR, Op::bit_or},                {ZYDIS_MNEMONIC_XOR, Op::bit_xor},
    {ZYDIS_MNEMONIC_TEST, Op::test},                {ZYDIS_MNEMONIC_INC, Op::inc},
    {ZYDIS_MNEMONIC_DEC, Op::dec},                  {ZYDIS_MNEMONIC_NEG, Op::neg},
    {ZYDIS_MNEMONIC_NOT, Op::bit_not},              {ZYDIS_MNEMONIC_XADD, Op::xadd},
    {ZYDIS_MNEMONIC_CMPXCHG, Op::cmpxchg},          {ZYDIS_MNEMONIC_CMPXCHG8B, Op::cmpxchg_pair},
    {ZYDIS_MNEMONIC_CMPXCHG16B, Op::cmpxchg_pair},  {ZYDIS_MNEMONIC_MUL, Op::mul},
    {ZYDIS_MNEMONIC_IMUL, Op::imul},                {ZYDIS_MNEMONIC_DIV, Op::div},
    {ZYDIS_MNEMONIC_IDIV, Op::idiv},                {ZYDIS_MNEMONIC_SHL, Op::shl},
    {ZYDIS_MNEMONIC_SHR, Op::shr},                  {ZYDIS_MNEMONIC_SAR, Op::sar},
    {ZYDIS_MNEMONIC_ROL, Op::rol},                  {ZYDIS_MNEMONIC_ROR, Op::ror},
    {ZYDIS_MNEMONIC_RCL, Op::rcl},                  {ZYDIS_MNEMONIC_RCR, Op::rcr},
    {ZYDIS_MNEMONIC_SHLD, Op::shld},                {ZYDIS_MNEMONIC_SHRD, Op::shrd},
    {ZYDIS_MNEMONIC_BT, Op::bt},                    {ZYDIS_MNEMONIC_BTS, Op::bts},
    {ZYDIS_MNEMONIC_BTR, Op::btr},                  {ZYDIS_MNEMONIC_BTC, Op::btc},
    {ZYDIS_MNEMONIC_BSF, Op::bsf},                  {ZYDIS_MNEMONIC_BSR, Op::bsr},
    {ZYDIS_MNEMONIC_TZCNT, Op::tzcnt},              {ZYDIS_MNEMONIC_LZCNT, Op::lzcnt},
    {ZYDIS_MNEMONIC_POPCNT, Op::popcnt},            {ZYDIS_MNEMONIC_ANDN, Op::andn},
    {ZYDIS_MNEMONIC_BEXTR, Op::bextr},              {ZYDIS_MNEMONIC_BLSI, Op::blsi},
    {ZYDIS_MNEMONIC_BLSMSK, Op::blsmsk},            {ZYDIS_MNEMONIC_BLSR, Op::blsr},
    {ZYDIS_MNEMONIC_BZHI, Op::bzhi},                {ZYDIS_MNEMONIC_MULX, Op::mulx},
    {ZYDIS_MNEMONIC_PDEP, Op::pdep},                {ZYDIS_MNEMONIC_PEXT, Op::pext},
    {ZYDIS_MNEMONIC_RORX, Op::rorx},                {ZYDIS_MNEMONIC_SARX, Op::sarx},
    {ZYDIS_MNEMONIC_SHLX, Op::shlx},                {ZYDIS_MNEMONIC_SHRX, Op::shrx},
    {ZYDIS_MNEMONIC_CLC, Op::clc},                  {ZYDIS_MNEMONIC_STC, Op::stc},
    {ZYDIS_MNEMONIC_CMC, Op::cmc},                  {ZYDIS_MNEMONIC_CLD, Op::cld},
    {ZYDIS_MNEMONIC_STD, Op::std},                  {ZYDIS_MNEMONIC_LAHF, Op::lahf},
    {ZYDIS_MNEMONIC_SAHF, Op::sahf},                {ZYDIS_MNEMONIC_RDTSC, Op::rdtsc},
    {ZYDIS_MNEMONIC_MOVSB, Op::movs},               {ZYDIS_MNEMONIC_MOVSW, Op::movs},
    {ZYDIS_MNEMONIC_MOVSD, Op::movs},               {ZYDIS_MNEMONIC_MOVSQ, Op::movs},
    {ZYDIS_MNEMONIC_STOSB, Op::stos},               {ZYDIS_MNEMONIC_STOSW, Op::stos},
    {ZYDIS_MNEMONIC_STOSD, Op::stos},               {ZYDIS_MNEMONIC_STOSQ, Op::stos},
    {ZYDIS_MNEMONIC_LODSB, Op::lods},               {ZYDIS_MNEMONIC_LODSW, Op::lods},
    {ZYDIS_MNEMONIC_LODSD, Op::lods},               {ZYDIS_MNEMONIC_LODSQ, Op::lods},
    {ZYDIS_MNEMONIC_CMPSB, Op::cmps},               {ZYDIS_MNEMONIC_CMPSW, Op::cmps},
    {ZYDIS_MNEMONIC_CMPSD, Op::cmps},               {ZYDIS_MNEMONIC_CMPSQ, Op::cmps},
    {ZYDIS_MNEMONIC_SCASB, Op::scas},               {ZYDIS_MNEMONIC_SCASW, Op::scas},
    {ZYDIS_MNEMONIC_SCASD, Op::scas},               {ZYDIS_MNEMONIC_SCASQ, Op::scas},
    {ZYDIS_MNEMONIC_PUSH, Op::push},                {ZYDIS_MNEMONIC_POP, Op::pop},
    {ZYDIS_MNEMONIC_PUSHF, Op::pushf},              {ZYDIS_MNEMONIC_PUSHFD, Op::pushf},
    {ZYDIS_MNEMONIC_PUSHFQ, Op::pushf},             {ZYDIS_MNEMONIC_POPF, Op::popf},
    {ZYDIS_MNEMONIC_POPFD, Op::popf},               {ZYDIS_MNEMONIC_POPFQ, Op::popf},
    {ZYDIS_MNEMONIC_PUSHA, Op::pusha},              {ZYDIS_MNEMONIC_PUSHAD, Op::pusha},
    {ZYDIS_MNEMONIC_POPA, Op::popa},                {ZYDIS_MNEMONIC_POPAD, Op::popa},
    {ZYDIS_MNEMONIC_ENTER, Op::enter},              {ZYDIS_MNEMONIC_LEAVE, Op::leave},
    {ZYDIS_MNEMONIC_JMP, Op::jmp},                  {ZYDIS_MNEMONIC_JCXZ, Op::jcxz},
    {ZYDIS_MNEMONIC_JECXZ, Op::jcxz},               {ZYDIS_MNEMONIC_JRCXZ, Op::jcxz},
    {ZYDIS_MNEMONIC_LOOP, Op::loop},                {ZYDIS_MNEMONIC_LOOPE, Op::loope},
    {ZYDIS_MNEMONIC_LOOPNE, Op::loopne},            {ZYDIS_MNEMONIC_CALL, Op::call},
    {ZYDIS_MNEMONIC_RET, Op::ret},                  {ZYDIS_MNEMONIC_INT, Op::interrupt},
    {ZYDIS_MNEMONIC_SYSCALL, Op::syscall},          {ZYDIS_MNEMONIC_CPUID, Op::cpuid},
    {ZYDIS_MNEMONIC_LDMXCSR, Op::ldmxcsr},          {ZYDIS_MNEMONIC_STMXCSR, Op::stmxcsr},
    {ZYDIS_MNEMONIC_FXSAVE, Op::fxsave},            {ZYDIS_MNEMONIC_FXSAVE64, Op::fxsave},
    {ZYDIS_MNEMONIC_FXRSTOR, Op::fxrstor},          {ZYDIS_MNEMONIC_FXRSTOR64, Op::fxrstor},
};
// clang-format on

bool is_sse(const ZydisDecodedInstruction& decoded) {
    return decoded.meta.isa_ext == ZYDIS_ISA_EXT_SSE || decoded.meta.isa_ext == ZYDIS_ISA_EXT_SSE2;
}

Op operation_by_category(const ZydisDecodedInstruction& decoded) {
    if (is_sse(decoded)) {
        return Op::sse;
    }
    switch (decoded.meta.category) {
    case ZYDIS_CATEGORY_COND_BR:
        return decoded.meta.isa_ext == ZYDIS_ISA_EXT_BASE ? Op::jcc : Op::unmodelled;
    case ZYDIS_CATEGORY_CMOV:
        return Op::cmov;
    case ZYDIS_CATEGORY_SETCC:
        return Op::set;
    case ZYDIS_CATEGORY_X87_ALU:
    case ZYDIS_CATEGORY_FCMOV:
        return Op::x87;
    case ZYDIS_CATEGORY_SSE:
    case ZYDIS_CATEGORY_AVX:
    case ZYDIS_CATEGORY_MMX:
        return Op::floating_point;
    default:
        return Op::unmodelled;
    }
}

} // namespace

Op operation_of(const ZydisDecodedInstruction& decoded) {
    const auto* found =
        std::ranges::find(operations, decoded.mnemonic, &std::pair<ZydisMnemonic, Op>::first);
    const Op op = found != std::end(operations) ? found->second : operation_by_category(decoded);
    if ((op == Op::movs || op == Op::cmps) && is_sse(decoded)) {
        return Op::sse; // MOVSD and CMPSD each name two instructions
    }
    if (decoded.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR) {
        return op == Op::jmp    ? Op::far_jmp
               : op == Op::call ? Op::far_call
               : op == Op::ret  ? Op::far_ret
                                : op;
    }
    return op == Op::imul && decoded.operand_count_visible > 1 ? Op::imul_short : op;
}

} // namespace callsim::x86
