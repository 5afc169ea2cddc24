#include "callsim/cpu/x86/float_unit.hpp"

#include "callsim/cpu/x86/environment.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>

#ifdef __x86_64__

#include <xmmintrin.h>

// Each x87 instruction as a routine of four bytes, with RSI as its address. After every escape come
// the 64 forms on registers, and then the 8 on memory. FNSAVE leaves the host's x87 as the ABI
// wants.
asm(R"(
    .pushsection .text
    .type callsim_run_x87, @function
callsim_run_x87:
    lea 1f(%rip), %rax
    lea (%rax,%rdx,4), %rdx
    mov %cl, %ah
    sahf
    frstor (%rdi)
    call *%rdx
    fnsave (%rdi)
    lahf
    movzbl %ah, %eax
    ret
    .size callsim_run_x87, . - callsim_run_x87
1:  .irp escape, 0xD8, 0xD9, 0xDA, 0xDB, 0xDC, 0xDD, 0xDE, 0xDF
    .irp field, 0, 1, 2, 3, 4, 5, 6, 7
    .irp number, 0, 1, 2, 3, 4, 5, 6, 7
    .byte \escape, 0xC0 + 8 * \field + \number, 0xC3, 0xCC
    .endr
    .endr
    .irp field, 0, 1, 2, 3, 4, 5, 6, 7
    .byte \escape, 8 * \field + 6, 0xC3, 0xCC
    .endr
    .endr
    .popsection
)");

/// Takes and returns the low byte of EFLAGS.
extern "C" unsigned callsim_run_x87(void* state, void* operand, std::size_t form, unsigned flags);

#endif

namespace callsim::x86 {
namespace {

/// Places in FXSAVE's image.
constexpr std::size_t saved_mxcsr = 24;
constexpr std::size_t saved_xmm = 160;

constexpr std::uint32_t mxcsr_bits = 0xFFFF;
constexpr unsigned mxcsr_masks_shift = 7;

void refuse_exceptions(std::uint32_t raised) {
    constexpr std::array names = {"invalid operation", "denormal operand", "division by zero",
                                  "overflow",          "underflow",        "inexact result"};
    if ((raised & FloatUnit::exception_bits) != 0) {
        throw Fault{fmt::format("floating-point exception: {}, which the program has unmasked",
                                names.at(std::countr_zero(raised)))};
    }
}

} // namespace

void FloatUnit::require_no_x87_exception() const {
    refuse_exceptions(x87.status & ~x87.control);
}

void FloatUnit::set_mxcsr(Word value) {
    if (value > mxcsr_bits) {
        throw Fault{fmt::format("{:X} sets a reserved bit of MXCSR", value)};
    }
    mxcsr = static_cast<std::uint32_t>(value);
}

#ifdef __x86_64__

void FloatUnit::run_x87(std::uint16_t opcode, X87Operand& operand, Flags& flags) {
    const unsigned modrm = opcode & 0xFF;
    const unsigned form =
        72 * (opcode >> 8 & 7) + (modrm >= 0xC0 ? modrm - 0xC0 : 64 + modrm / 8 % 8);
    const unsigned after = callsim_run_x87(&x87, operand.data(), form,
                                           unsigned{flags.carry} | unsigned{flags.parity} << 2 |
                                               unsigned{flags.zero} << 6);
    flags.carry = (after & 1) != 0;
    flags.parity = (after & 4) != 0;
    flags.zero = (after & 0x40) != 0;
    x87.last_instruction = {}; // it names addresses of the host
}

std::uint32_t FloatUnit::begin_sse_arithmetic() const {
    const std::uint32_t hosts = _mm_getcsr();
    _mm_setcsr((mxcsr & ~exception_bits) | exception_bits << mxcsr_masks_shift);
    return hosts;
}

void FloatUnit::end_sse_arithmetic(std::uint32_t hosts_mxcsr) {
    const std::uint32_t raised = _mm_getcsr() & exception_bits;
    _mm_setcsr(hosts_mxcsr);
    mxcsr |= raised;
    refuse_exceptions(raised & ~(mxcsr >> mxcsr_masks_shift));
}

FloatUnit::Image FloatUnit::save() const {
    alignas(16) std::array<std::uint8_t, 512> hosts{};
    asm("frstor %1; fxsave %0; fninit" : "+m"(hosts) : "m"(x87));
    Image image{};
    std::copy_n(hosts.begin(), saved_xmm, image.begin());
    std::fill(&image[5], &image[saved_mxcsr], 0);
    const std::array mxcsr_and_mask = {mxcsr, mxcsr_bits};
    std::memcpy(&image[saved_mxcsr], &mxcsr_and_mask, sizeof mxcsr_and_mask);
    std::memcpy(&image[saved_xmm], &xmm, sizeof xmm);
    return image;
}

void FloatUnit::restore(const Image& image) {
    std::uint32_t wanted = 0;
    std::memcpy(&wanted, &image[saved_mxcsr], sizeof wanted);
    set_mxcsr(wanted);
    std::memcpy(&xmm, &image[saved_xmm], sizeof xmm);
    alignas(16) std::array<std::uint8_t, 512> hosts{};
    alignas(16) std::array<std::uint8_t, 512> guests{};
    std::copy_n(image.begin(), saved_xmm, guests.begin());
    asm("fxsave %0; fxrstor %2; fnsave %1; fxrstor %0" : "+m"(hosts), "=m"(x87) : "m"(guests));
    x87.last_instruction = {};
}

#endif

void FloatUnit::show(Cycles now) {
    if (std::memcmp(shown_top_.data(), x87.stack.data(), shown_top_.size()) != 0) {
        std::copy_n(x87.stack.begin(), shown_top_.size(), shown_top_.begin());
        long double top = 0;
        std::memcpy(&top, shown_top_.data(), std::min(sizeof top, shown_top_.size()));
        top_probe_.set(now, std::string_view{fmt::format("{:.17g}", static_cast<double>(top))});
    }
    status_probe_.set(now, x87.status & 0xFFFF);
    result_probe_.set(now, result[0]);
}

} // namespace callsim::x86
