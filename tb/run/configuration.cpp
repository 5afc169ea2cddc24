#include "callsim/run/configuration.hpp"

#include "callsim/run/toml_file.hpp"

namespace callsim {

void apply_config_file(Settings& settings, const std::filesystem::path& path) {
    apply_table(settings, read_toml(path));
}

void apply_assignments(Settings& settings, const std::vector<std::string>& assignments) {
    const auto trimmed = [](std::string text) {
        text.erase(text.find_last_not_of(' ') + 1);
        return text.erase(0, text.find_first_not_of(' '));
    };
    for (const std::string& assignment : assignments) {
        const std::size_t equals = assignment.find('=');
        if (equals == std::string::npos) {
            throw SettingError{"--set takes KEY=VALUE, not \"" + assignment + "\""};
        }
        settings.set(trimmed(assignment.substr(0, equals)), trimmed(assignment.substr(equals + 1)));
    }
}

} // namespace callsim
