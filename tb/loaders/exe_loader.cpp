#include "callsim/loaders/decoders.hpp"
#include "callsim/toolchain/image/dos_start.hpp"

namespace callsim::loaders {

Image decode_exe(std::string_view bytes) {
    const auto word_at = [bytes](std::size_t offset) {
        if (offset + 2 > bytes.size()) {
            throw BadImage{"the file is truncated within its header"};
        }
        return static_cast<std::uint16_t>(static_cast<std::uint8_t>(bytes[offset]) |
                                          static_cast<std::uint8_t>(bytes[offset + 1]) << 8);
    };
    if (!bytes.starts_with("MZ") && !bytes.starts_with("ZM")) {
        throw BadImage{"a DOS .exe file starts with \"MZ\""};
    }
    const std::size_t relocations = word_at(0x18);
    if (relocations >= 0x40 && word_at(0x3C) >= 0x40 && word_at(0x3C) < bytes.size() &&
        (bytes.substr(word_at(0x3C)).starts_with("PE") ||
         bytes.substr(word_at(0x3C)).starts_with("NE"))) {
        throw BadImage{"this is a program for Windows or OS/2, not for DOS"};
    }
    const std::size_t start = word_at(0x08) * std::size_t{16};
    const std::size_t end = word_at(0x04) * std::size_t{512} - (512 - word_at(0x02) % 512) % 512;
    if (start > end || end > bytes.size()) {
        throw BadImage{"the file is truncated, or its header's sizes are wrong"};
    }
    constexpr std::size_t top_of_memory = 0xA0000;
    if (com_entry + (end - start) + word_at(0x0A) * std::size_t{16} > top_of_memory) {
        throw BadImage{"the program needs more memory than DOS has"};
    }
    std::string module{bytes.substr(start, end - start)};
    for (std::size_t entry = 0; entry < word_at(0x06); ++entry) {
        const std::size_t at =
            FarAddress{word_at(relocations + 4 * entry + 2), word_at(relocations + 4 * entry)}
                .physical();
        if (at + 2 > module.size()) {
            throw BadImage{"a relocation lies outside the program"};
        }
        const std::uint64_t segment = word_at(start + at) + exe_segment;
        module[at] = static_cast<char>(segment);
        module[at + 1] = static_cast<char>(segment >> 8);
    }
    Image image;
    image.machine = "i8086";
    append_bytes(image, com_entry, module);
    const auto relocated = [&](std::size_t segment, std::size_t offset) {
        return FarAddress{static_cast<std::uint16_t>(word_at(segment) + exe_segment),
                          word_at(offset)};
    };
    start_like_exe(image, relocated(0x16, 0x14), relocated(0x0E, 0x10));
    return image;
}

} // namespace callsim::loaders
