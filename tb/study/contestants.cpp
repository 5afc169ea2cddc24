#include "callsim/boards/pascal.hpp"
#include "callsim/study/comparison.hpp"
#include "callsim/study/layouts.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>

#include <locale>
#include <utility>

namespace callsim::study {
namespace {

constexpr std::size_t most_combinations = 1000;

std::string trimmed(std::string word) {
    word.erase(word.find_last_not_of(' ') + 1);
    return word.erase(0, word.find_first_not_of(' '));
}

/// The setting's name as it is declared, however it was typed.
std::string key_of(const std::string& assignment) {
    std::string key = trimmed(assignment.substr(0, assignment.find('=')));
    for (char& letter : key) {
        letter = std::tolower(letter, std::locale::classic());
    }
    return key;
}

std::vector<std::string> machines_for(const ProgramRequest& request,
                                      const std::vector<std::string>& named) {
    std::vector<std::string> names;
    for (const std::string& name : named) {
        if (std::ranges::count(names, name) == 0) {
            names.push_back(name);
        }
    }
    if (names.empty()) {
        const auto translators = translators_of(request.path);
        names.assign(translators.begin(), translators.end());
    }
    return names.empty() ? std::vector{configure_program(request).image.machine} : names;
}

/// A setting that no machine has stays, so that it is refused.
ProgramRequest request_for(ProgramRequest request, const std::string& machine,
                           const std::vector<std::string>& all) {
    request.machine = machine;
    std::erase_if(request.assignments, [&](const std::string& assignment) {
        const auto has_it = [key = key_of(assignment)](const std::string& name) {
            return find_machine(name).settings().has(key);
        };
        return !has_it(machine) && std::ranges::any_of(all, has_it);
    });
    return request;
}

std::vector<std::string> open_conventions(const ProgramRequest& request, const Program& program) {
    if (!is_pascal(request.path)) {
        return {""};
    }
    const auto& entries = program.settings.entries();
    const auto entry = std::ranges::find(entries, convention_setting, &Settings::Entry::name);
    const bool is_chosen = !entry->origin.empty() ||
                           std::ranges::count(request.assignments, convention_setting, key_of) != 0;
    return is_chosen ? std::vector{to_text(entry->value)} : conventions_of(*program.machine);
}

[[noreturn]] void refuse_variation(const Variation& variation, std::string_view why) {
    throw SettingError{fmt::format("--vary {}: {}", variation.key, why)};
}

/// A convention belongs to some machines only. Any other value is for all that have the setting.
std::vector<std::string> values_on(const Machine& machine, const Variation& variation) {
    if (!machine.settings().has(variation.key)) {
        return {};
    }
    std::vector<std::string> values = variation.values;
    if (variation.key == convention_setting) {
        std::erase_if(values, [own = conventions_of(machine)](const std::string& value) {
            return std::ranges::count(own, value) == 0;
        });
    }
    return values;
}

void check_variations(const ProgramRequest& request, const std::vector<std::string>& machines,
                      const std::vector<Variation>& variations) {
    std::size_t combinations = 1;
    for (const Variation& variation : variations) {
        if (std::ranges::count(variations, variation.key, &Variation::key) > 1 ||
            std::ranges::count(request.assignments, variation.key, key_of) != 0) {
            refuse_variation(variation, "this setting is also given by another --vary or --set");
        }
        if (variation.key == convention_setting && !is_pascal(request.path)) {
            refuse_variation(variation, "only Pascal source has a convention to choose");
        }
        if (combinations *= variation.values.size(); combinations > most_combinations) {
            refuse_variation(
                variation,
                fmt::format("there are more than {} combinations; use sweep", most_combinations));
        }
        for (const std::string& value : variation.values) {
            if (std::ranges::all_of(machines, [&](const std::string& name) {
                    return values_on(find_machine(name), {variation.key, {value}}).empty();
                })) {
                if (variation.key == convention_setting) {
                    refuse_variation(
                        variation,
                        fmt::format(R"(no machine of this comparison has a convention "{}")",
                                    value));
                }
                // This throws, with a suggestion.
                find_machine(machines.front()).settings().set(variation.key, value);
            }
        }
    }
}

/// One contestant for each convention and each combination of values; the last varies fastest.
std::vector<Contestant> entries_of(const ProgramRequest& request, const Program& configured,
                                   const std::vector<Variation>& variations) {
    std::vector<std::string> conventions = open_conventions(request, configured);
    for (const Variation& variation : variations) {
        const std::vector<std::string> values = values_on(*configured.machine, variation);
        if (variation.key == convention_setting && !values.empty()) {
            conventions = values;
        }
    }
    std::vector<Contestant> entries;
    for (const std::string& convention : conventions) {
        Contestant& entry = entries.emplace_back(Contestant{configured, convention});
        if (!convention.empty()) {
            entry.program.settings.set(convention_setting, convention);
        }
    }
    for (const Variation& variation : variations) {
        if (variation.key == convention_setting || !configured.settings.has(variation.key)) {
            continue;
        }
        for (const Contestant& entry : std::exchange(entries, {})) {
            for (const std::string& value : variation.values) {
                entries.emplace_back(entry).program.settings.set(variation.key, value);
            }
        }
    }
    return entries;
}

} // namespace

Variation parse_variation(const std::string& text) {
    Variation variation{key_of(text), {}};
    for (std::size_t mark = text.find('='); mark != std::string::npos;) {
        const std::size_t start = mark + 1;
        mark = text.find(',', start);
        variation.values.push_back(trimmed(text.substr(start, mark - start)));
    }
    if (variation.values.empty()) {
        throw SettingError{fmt::format(R"(--vary takes KEY=A,B,..., not "{}")", text)};
    }
    return variation;
}

std::vector<Contestant> contestants_for(const ProgramRequest& request,
                                        const std::vector<std::string>& machine_names,
                                        const std::vector<Variation>& variations) {
    const std::vector<std::string> names = machines_for(request, machine_names);
    check_variations(request, names, variations);
    std::vector<Contestant> contestants;
    for (const std::string& name : names) {
        if (machine_names.empty() && !variations.empty() &&
            std::ranges::all_of(variations, [&name](const Variation& variation) {
                return values_on(find_machine(name), variation).empty();
            })) {
            continue;
        }
        const Program configured = configure_program(request_for(request, name, names));
        for (Contestant& contestant : entries_of(request, configured, variations)) {
            try {
                build_program(contestant.program);
                contestant.program.image.entry =
                    request.start ? request.start : contestant.program.image.entry;
            } catch (const InputError& error) {
                contestant.refusal = error.what();
            }
            contestants.push_back(std::move(contestant));
        }
    }
    for (const Contestant& refused : contestants) {
        const auto stands_in = [&](const Contestant& other) {
            return other.refusal.empty() &&
                   (machine_names.empty() || other.program.machine == refused.program.machine);
        };
        if (std::ranges::none_of(contestants, stands_in)) {
            throw InputError{refused.refusal};
        }
    }
    return contestants;
}

void check_layouts(const std::vector<Contestant>& contestants,
                   const std::vector<Variation>& variations, std::uint64_t layouts) {
    if (std::ranges::count(variations, layout_setting, &Variation::key) != 0) {
        refuse_variation({layout_setting, {}}, "--layouts chooses this setting");
    }
    for (const Contestant& contestant : contestants) {
        if (const std::string why = why_no_layouts(contestant.program, layouts); !why.empty()) {
            throw SettingError{"--layouts: " + why};
        }
    }
}

} // namespace callsim::study
