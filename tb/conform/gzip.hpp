#pragma once

#include <filesystem>
#include <string>

namespace callsim {

/// The text of a file, gzipped or plain. Throws std::runtime_error with the cause.
std::string read_gzip(const std::filesystem::path& path);

} // namespace callsim
