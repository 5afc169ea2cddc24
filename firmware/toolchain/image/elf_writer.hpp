#pragma once

#include "callsim/toolchain/image/image.hpp"

#include <filesystem>

namespace callsim {

/// An executable with symbols and source lines. The image is flattened; the path is for messages.
std::string encode_elf(const Image& image, const std::filesystem::path& output);

} // namespace callsim
