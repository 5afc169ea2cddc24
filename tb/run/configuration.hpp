#pragma once

#include "callsim/sim/settings.hpp"

#include <filesystem>

namespace callsim {

/// Sets what a TOML file holds; a table's name is the prefix of its keys. Throws InputError with
/// the file's line.
void apply_config_file(Settings& settings, const std::filesystem::path& path);

/// Sets each "KEY=VALUE". Throws SettingError.
void apply_assignments(Settings& settings, const std::vector<std::string>& assignments);

} // namespace callsim
