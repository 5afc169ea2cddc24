#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>

namespace callsim {

inline constexpr std::size_t max_input_bytes = std::size_t{64} << 20;

/// The bytes of a file. Throws InputError if it is unreadable or larger than max_input_bytes.
std::string read_file(const std::filesystem::path& path);

/// Where a tool gets its files: read_file, or a stand-in for programs that are not on disk.
using FileReader = std::function<std::string(const std::filesystem::path&)>;

/// A path's extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

} // namespace callsim
