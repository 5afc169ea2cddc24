#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace callsim {

/// The files of firmware/programs and firmware/runtime, built into the program, by their paths
/// from firmware/.
const std::map<std::string_view, std::string_view>& examples();

/// A FileReader for them. Throws InputError for an unknown path.
std::string read_example(const std::filesystem::path& path);

} // namespace callsim
