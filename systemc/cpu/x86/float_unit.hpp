#pragma once

#include "callsim/cpu/x86/register_file.hpp"

namespace callsim::x86 {

/// Results must be exact to the bit, so the host's processor computes them.
#ifdef __x86_64__
inline constexpr bool host_has_floats = true;
#else
inline constexpr bool host_has_floats = false;
#endif

/// An XMM register: its low half, and its high half.
using Vector = Word __attribute__((vector_size(16)));

/// The registers of the x87 and of SSE.
class FloatUnit : public sc_core::sc_module {
public:
    /// As FNSAVE lays it out.
    struct X87 {
        std::uint32_t control = 0x37F;
        std::uint32_t status = 0;
        std::uint32_t tags = 0xFFFF;
        std::array<std::uint32_t, 4> last_instruction{}; ///< always zero here
        std::array<std::uint8_t, 80> stack{};
    };
    using X87Operand = std::array<std::uint8_t, sizeof(X87)>;
    /// The part of FXSAVE's image that holds registers.
    using Image = std::array<std::uint8_t, 416>;

    static constexpr std::uint32_t exception_bits = 0x3F;

    X87 x87;
    std::array<Vector, 16> xmm{};
    std::uint32_t mxcsr = 0x1F80;
    Vector result{}; ///< of the last SSE operation

    explicit FloatUnit(const sc_core::sc_module_name& name) : sc_module{name} {}

    /// The opcode is the instruction's first two bytes, and must be a valid one that leaves the
    /// general registers alone. If it waits, no exception may be pending.
    void run_x87(std::uint16_t opcode, X87Operand& operand, Flags& flags);
    /// Throws Fault if an exception that is not masked has been raised.
    void require_no_x87_exception() const;

    /// Makes the host round as the guest's MXCSR says. The second call takes the exceptions that
    /// were raised meanwhile, and throws Fault for one that is not masked.
    [[nodiscard]] std::uint32_t begin_sse_arithmetic() const;
    void end_sse_arithmetic(std::uint32_t hosts_mxcsr);
    /// Throws Fault for a reserved bit.
    void set_mxcsr(Word value);

    [[nodiscard]] Image save() const;
    void restore(const Image& image);

    void show(Cycles now);

private:
    ResetState state_{x87, xmm, mxcsr};
    std::array<std::uint8_t, 10> shown_top_{};
    Probe top_probe_{"st0", Probe::text, "The number on top of the x87's stack"};
    Probe status_probe_{"status", 16, "The x87's status word"};
    Probe result_probe_{"sse_result", 64, "The low half of the last SSE result"};
};

} // namespace callsim::x86
