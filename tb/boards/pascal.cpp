#include "callsim/boards/pascal.hpp"

#include <bit>
#include <set>

namespace callsim {
namespace {

const ChoiceSetting calling_convention{
    convention_setting, "", {}, "how compiled procedures call one another"};
constexpr FlagSetting run_time_checks{"compiler.checks", true,
                                      "compiled code checks ranges, nil, overflow and the stack"};
constexpr NumberSetting optimization{
    "compiler.optimize", 1, 0, 1, "", "1 keeps variables in registers; 0 keeps them all in memory"};
constexpr NumberSetting code_alignment{
    "compiler.align",
    0,
    0,
    256,
    "bytes",
    "procedures start at multiples of this power of two; 0 is off"};
constexpr NumberSetting layout_seed{
    "compiler.layout_seed",
    0,
    0,
    UINT32_MAX,
    "",
    "shuffles procedures, and pads code, data and stack, without changing what runs; 0 is off"};
const ChoiceSetting language_dialect{
    "compiler.dialect",
    "auto",
    {"auto", "iso", "turbo"},
    "auto takes Pascal as Turbo's if it has {$mode} or any feature that only Turbo has"};

} // namespace

Settings with_compiler_settings(Settings settings, const std::vector<std::string>& conventions) {
    static std::set<std::string> defaults; // a declaration keeps only a view of its default
    ChoiceSetting convention = calling_convention;
    convention.initial = *defaults.insert(conventions.front()).first;
    convention.choices = conventions;
    settings.declare(
        {convention, run_time_checks, optimization, code_alignment, layout_seed, language_dialect});
    return settings;
}

pascal::Options compiler_options(const Settings& settings) {
    const std::uint64_t align = std::max<std::uint64_t>(settings.get(code_alignment), 1);
    if (!std::has_single_bit(align)) {
        const std::string name{code_alignment.name};
        throw SettingError{name + " must be 0 or a power of two, not " + std::to_string(align),
                           {name}};
    }
    return {settings.get(calling_convention),
            settings.get(run_time_checks),
            settings.get(optimization) != 0,
            {static_cast<std::int64_t>(align), settings.get(layout_seed)}};
}

bool is_pascal(const std::filesystem::path& path) {
    return extension_of(path) == ".pas" || extension_of(path) == ".p";
}

Translation compile_pascal(const std::filesystem::path& path, const Settings& settings,
                           const pascal::BackEnd& back_end, const FileReader& read) {
    const std::string& dialect = settings.get(language_dialect);
    return pascal::compile(path, back_end,
                           dialect == "iso"     ? pascal::DialectChoice::iso
                           : dialect == "turbo" ? pascal::DialectChoice::turbo
                                                : pascal::DialectChoice::from_source,
                           read);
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
