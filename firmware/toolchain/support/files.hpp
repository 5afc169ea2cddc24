#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>

namespace callsim {

inline constexpr std::size_t max_input_bytes = std::size_t{64} << 20;

/// The bytes of a file. Throws InputError if it is unreadable or larger than max_input_bytes.
std::string read_file(const std::filesystem::path& path);

/// The same for a file of any length, which comes in blocks.
void read_blocks(const std::filesystem::path& path,
                 const std::function<void(std::string_view)>& take);

/// Up to so many bytes of a file's start. Throws InputError if it is unreadable.
std::string first_bytes(const std::filesystem::path& path, std::size_t count);

/// Where a tool gets its files: read_file, or a stand-in for programs that are not on disk.
using FileReader = std::function<std::string(const std::filesystem::path&)>;

/// A path's extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

} // namespace callsim
