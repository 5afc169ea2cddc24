#pragma once

#include "callsim/run/program.hpp"
#include "callsim/run/toml_file.hpp"

namespace callsim {

/// The settings of a request: its board, then its configuration file, then its assignments, each
/// beating the one before. The two files are TOML, in which a table's name is the prefix of its
/// keys.
class Configuration {
public:
    /// Throws InputError, with the line, for a file that is not TOML.
    explicit Configuration(const ProgramRequest& request);

    /// What the files give as `machine`; empty if they do not.
    [[nodiscard]] std::string machine() const;
    [[nodiscard]] const std::vector<std::filesystem::path>& inputs() const { return inputs_; }

    /// Throws InputError for a mistake in a file, and SettingError for one in an assignment.
    [[nodiscard]] Settings settings_for(const Machine& machine) const;

private:
    std::vector<toml::table> files_;
    std::vector<std::filesystem::path> inputs_;
    std::vector<std::string> assignments_;
};

/// Sets each "KEY=VALUE". Throws SettingError.
void apply_assignments(Settings& settings, const std::vector<std::string>& assignments);

/// Throws the error again; as an InputError with the line, if a file set the setting at fault.
[[noreturn]] void throw_at_origin(const SettingError& error, const Settings& settings);

/// The names of the built-in boards.
std::vector<std::string> board_presets();

} // namespace callsim
