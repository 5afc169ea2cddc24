#pragma once

#include "callsim/toolchain/image/image.hpp"

#include <filesystem>

namespace callsim {

/// Reads an image file; see docs/images.md. `load_at` places one that has no addresses of its
/// own, and is an error for any other. Throws InputError.
Image load_image(const std::filesystem::path& path, std::optional<std::uint64_t> load_at);

} // namespace callsim
