#pragma once

#include "callsim/toolchain/support/files.hpp"

#include <toml++/toml.h>

#include <filesystem>
#include <functional>

namespace callsim {

/// Throws InputError with the line of a syntax error.
toml::table read_toml(const std::filesystem::path& path, const FileReader& read = read_file);

/// "file:line:column".
std::string place_of(const toml::source_region& place);

/// Throws InputError with the file, line and column of a place.
[[noreturn]] void fail_at(const toml::source_region& place, std::string_view message);

/// A value as Settings::set takes it.
std::string text_of(const toml::node& node);

/// These throw InputError, with its place and name, for a value of another kind.
std::string text_value(const std::string& name, const toml::node& node);
/// A program's arguments: a list of texts, none of which holds a NUL.
std::vector<std::string> arguments_value(const toml::node& node);
std::uint64_t number_value(const std::string& name, const toml::node& node,
                           std::int64_t most = std::numeric_limits<std::int64_t>::max());

/// Visits each value of a table and of the tables in it, with its dotted path.
void for_each_value(const toml::table& table,
                    const std::function<void(const std::string&, const toml::node&)>& visit,
                    const std::string& prefix = "");

} // namespace callsim
