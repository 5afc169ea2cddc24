#pragma once

#include <Zydis/Zydis.h>

#include <array>
#include <cstdint>
#include <span>

namespace callsim::x86 {

/// All that Zydis says of an instruction, for a processor whose words have 2, 4 or 8 bytes.
struct Decoding {
    ZydisDecodedInstruction whole{};
    std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands{};
    ZyanStatus status;

    Decoding(unsigned word_bytes, std::span<const std::uint8_t> bytes) {
        const ZydisMachineMode mode = word_bytes == 2   ? ZYDIS_MACHINE_MODE_REAL_16
                                      : word_bytes == 4 ? ZYDIS_MACHINE_MODE_LONG_COMPAT_32
                                                        : ZYDIS_MACHINE_MODE_LONG_64;
        const ZydisStackWidth width = word_bytes == 2   ? ZYDIS_STACK_WIDTH_16
                                      : word_bytes == 4 ? ZYDIS_STACK_WIDTH_32
                                                        : ZYDIS_STACK_WIDTH_64;
        ZydisDecoder decoder;
        ZydisDecoderInit(&decoder, mode, width);
        status = bytes.empty() ? ZYDIS_STATUS_NO_MORE_DATA
                               : ZydisDecoderDecodeFull(&decoder, bytes.data(), bytes.size(),
                                                        &whole, operands.data());
    }
};

} // namespace callsim::x86
