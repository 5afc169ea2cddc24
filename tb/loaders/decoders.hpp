#pragma once

#include "callsim/toolchain/image/image.hpp"

#include <stdexcept>
#include <string_view>

/// One function for each format, from a file's bytes to its image.
namespace callsim::loaders {

/// What is wrong with a file; load_image adds its name.
class BadImage : public std::runtime_error {
public:
    explicit BadImage(const std::string& message, std::size_t at_line = 0)
        : runtime_error{message}, line{at_line} {}

    std::size_t line; ///< 0 in a binary file
};

Image decode_elf(std::string bytes);
Image decode_exe(std::string_view bytes);
Image decode_tape(std::string_view bytes);
Image decode_bk(std::string_view bytes);
Image decode_intel_hex(std::string_view text);
Image decode_readmemh(std::string_view text, std::optional<std::uint64_t> load_at);

/// Extends the last segment where the bytes follow it, and else starts one.
void append_bytes(Image& image, std::uint64_t address, std::string_view bytes);

} // namespace callsim::loaders
