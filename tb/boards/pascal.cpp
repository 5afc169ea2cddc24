#include "callsim/boards/pascal.hpp"

#include <set>

namespace callsim {
namespace {

const ChoiceSetting calling_convention{
    convention_setting, "", {}, "how compiled procedures call one another"};
constexpr FlagSetting run_time_checks{"compiler.checks", true,
                                      "compiled code checks ranges, nil, overflow and the stack"};

} // namespace

Settings with_compiler_settings(Settings settings, const std::vector<std::string>& conventions) {
    static std::set<std::string> defaults; // a declaration keeps only a view of its default
    ChoiceSetting convention = calling_convention;
    convention.initial = *defaults.insert(conventions.front()).first;
    convention.choices = conventions;
    settings.declare({convention, run_time_checks});
    return settings;
}

pascal::Options compiler_options(const Settings& settings) {
    return {settings.get(calling_convention), settings.get(run_time_checks)};
}

std::vector<std::string> conventions_of(const Machine& machine) {
    const Settings settings = machine.settings();
    for (const Settings::Entry& entry : settings.entries()) {
        if (entry.name == calling_convention.name) {
            return std::get<ChoiceSetting>(entry.declaration).choices;
        }
    }
    return {};
}

} // namespace callsim
