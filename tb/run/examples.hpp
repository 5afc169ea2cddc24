#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace callsim {

/// The programs, run-time files and TOML files of firmware/, built into the program, by their
/// paths from there.
const std::map<std::string_view, std::string_view>& examples();

/// A FileReader for them. Throws InputError for an unknown path.
std::string read_example(const std::filesystem::path& path);

/// Writes them all under a folder. Throws InputError rather than overwrite a changed one.
void write_examples(const std::filesystem::path& folder);

} // namespace callsim
