#pragma once

#include "callsim/sim/settings.hpp"

#include <toml++/toml.h>

#include <filesystem>

namespace callsim {

/// Throws InputError with the line of a syntax error.
toml::table read_toml(const std::filesystem::path& path);

/// Throws InputError with the file, line and column of a place.
[[noreturn]] void fail_at(const toml::source_region& place, std::string_view message);

/// Sets each value of a table, under its dotted path.
void apply_table(Settings& settings, const toml::table& table, const std::string& prefix = "");

} // namespace callsim
