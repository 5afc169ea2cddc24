#pragma once

#include "callsim/toolchain/image/formats.hpp"

namespace callsim {

/// An address of the 8086.
struct FarAddress {
    std::uint16_t segment;
    std::uint16_t offset;

    [[nodiscard]] std::uint64_t physical() const {
        return (std::uint64_t{segment} * 16 + offset) & 0xFFFFF;
    }
};

/// Makes an image start as DOS starts an .exe program. DS and ES hold its prefix, or `data`.
inline void start_like_exe(Image& image, FarAddress entry, FarAddress stack,
                           std::uint16_t data = com_segment_start / 16) {
    image.entry = entry.physical();
    for (const auto& [name, value] : {std::pair{"cs", entry.segment},
                                      {"ip", entry.offset},
                                      {"ss", stack.segment},
                                      {"sp", stack.offset},
                                      {"ds", data},
                                      {"es", data}}) {
        image.notes.push_back(Image::starting_register(name, value));
    }
}

} // namespace callsim
