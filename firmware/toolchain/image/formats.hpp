#pragma once

#include "callsim/toolchain/image/image.hpp"

#include <filesystem>

namespace callsim {

enum class ImageFormat : std::uint8_t {
    elf,
    absolute_loader,
    raw,
    bk,
    com,
    intel_hex,
    readmemh,
    exe
};

/// Where a DOS .com program is put: at offset 100h of segment 1000h, below the first stack word.
inline constexpr std::uint64_t com_segment_start = 0x10000;
inline constexpr std::uint64_t com_entry = com_segment_start + 0x100;
inline constexpr std::uint64_t largest_com = 0xFFFE - 0x100;
/// An .exe program follows the same prefix, in segments of its own.
inline constexpr std::uint64_t exe_segment = com_entry / 16;

/// Whether an extension, in lower case and with its dot, names one of these formats.
bool is_image_extension(std::string_view extension);

/// By extension; a path without one is ELF. Throws InputError for an unknown extension.
ImageFormat image_format_of(const std::filesystem::path& path);

/// The bytes of an image file; see docs/images.md. Throws InputError if the format is unknown
/// or cannot hold the image.
std::string encode_image(const Image& image, const std::filesystem::path& output);

} // namespace callsim
