#include "callsim/run/configuration.hpp"

#include "callsim/run/examples.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace callsim {
namespace {

void apply_file(Settings& settings, const toml::table& file, const Machine& machine) {
    if (const toml::node* named = file.get("machine");
        named != nullptr && text_of(*named) != machine.name) {
        fail_at(named->source(), fmt::format("this file is for {}, and the program is for {}",
                                             text_of(*named), machine.name));
    }
    for_each_value(file, [&settings](const std::string& name, const toml::node& value) {
        try {
            if (name != "machine") {
                settings.set(name, text_of(value), place_of(value.source()));
            }
        } catch (const SettingError& error) {
            fail_at(value.source(), error.what());
        }
    });
}

} // namespace

Configuration::Configuration(const ProgramRequest& request) : assignments_{request.assignments} {
    const std::vector<std::string> presets = board_presets();
    if (std::ranges::count(presets, request.board) != 0) {
        files_.push_back(read_toml("boards/" + request.board + ".toml", read_example));
    } else if (extension_of(request.board) == ".toml") {
        inputs_.emplace_back(request.board);
    } else if (!request.board.empty()) {
        throw InputError{
            fmt::format(R"(callsim: error: unknown board "{}"; give a .toml file, or one of {})",
                        request.board, fmt::join(presets, ", "))};
    }
    if (!request.config.empty()) {
        inputs_.push_back(request.config);
    }
    for (const std::filesystem::path& path : inputs_) {
        files_.push_back(read_toml(path));
    }
}

std::string Configuration::machine() const {
    for (const toml::table& file : files_) {
        if (const toml::node* named = file.get("machine")) {
            return text_of(*named);
        }
    }
    return {};
}

Settings Configuration::settings_for(const Machine& machine) const {
    Settings settings = machine.settings();
    for (const toml::table& file : files_) {
        apply_file(settings, file, machine);
    }
    apply_assignments(settings, assignments_);
    return settings;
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

void throw_at_origin(const SettingError& error, const Settings& settings) {
    if (const std::string origin = settings.origin_of(error); !origin.empty()) {
        throw InputError{fmt::format("{}: error: {}", origin, error.what())};
    }
    throw SettingError{error};
}

std::vector<std::string> board_presets() {
    std::vector<std::string> names;
    for (const auto& [name, text] : examples()) {
        if (name.starts_with("boards/")) {
            names.push_back(std::filesystem::path{name}.stem());
        }
    }
    return names;
}

} // namespace callsim
