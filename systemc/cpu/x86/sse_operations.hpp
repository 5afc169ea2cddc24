#pragma once

#include "callsim/cpu/x86/float_unit.hpp"

namespace callsim::x86 {

/// What an instruction of SSE or SSE2 computes, and in how many clocks.
struct SseOperation {
    /// What is narrower than a vector lies in its low bits, under zeros.
    struct Operands {
        Vector a; ///< the first, and the result; it starts as zero unless it is an XMM register
        Vector b;
        const Instruction& in;
        Flags& flags;
    };

    void (*compute)(Operands&) = nullptr;
    unsigned clocks = 1;        ///< 0 for a move, which shares the clock of its load or store
    bool is_arithmetic = false; ///< it rounds, or may raise exceptions
};

/// Its `compute` is null unless the instruction is modelled.
const SseOperation& sse_operation(std::uint16_t mnemonic);

} // namespace callsim::x86
