#pragma once

#include "callsim/toolchain/image/image.hpp"

#include <filesystem>

namespace callsim {

enum class ImageFormat : std::uint8_t { elf, absolute_loader, raw, bk, intel_hex, readmemh };

/// By extension; a path without one is ELF. Throws InputError for an unknown extension.
ImageFormat image_format_of(const std::filesystem::path& path);

/// The bytes of an image file; see docs/images.md. Throws InputError if the format is unknown
/// or cannot hold the image.
std::string encode_image(const Image& image, const std::filesystem::path& output);

} // namespace callsim
