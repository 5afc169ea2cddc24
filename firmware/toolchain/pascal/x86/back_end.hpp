#pragma once

#include "callsim/toolchain/pascal/compiler.hpp"

/// One back end for the 8086 and both wider cores. It writes for nasm.
namespace callsim::pascal::x86 {

struct Platform {
    std::string_view machine;
    std::int64_t word_bytes;
    std::int64_t memory_bytes;
    std::int64_t stack_bytes = 0; ///< beyond that memory; on the 8086 the stack is within it
};

/// The first is the default.
std::vector<std::string> conventions(std::int64_t word_bytes);

BackEnd back_end(const Options& options, const Platform& platform, BackEnd::Assemble assemble);

} // namespace callsim::pascal::x86
