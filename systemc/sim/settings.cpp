#include "callsim/sim/settings.hpp"

#include "callsim/sim/spelling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

namespace callsim {
namespace {

using Value = Settings::Value;

std::string lower_case(std::string_view text) {
    std::string lower{text};
    std::ranges::transform(lower, lower.begin(),
                           [](unsigned char letter) { return std::tolower(letter); });
    return lower;
}

std::optional<Value> parse(const NumberSetting& setting, const std::string& text) {
    const auto number = parse_number(text);
    if (!number || *number < setting.least || *number > setting.most) {
        return std::nullopt;
    }
    return *number;
}

std::optional<Value> parse(const FlagSetting& /*setting*/, const std::string& text) {
    if (text != "true" && text != "false") {
        return std::nullopt;
    }
    return text == "true";
}

std::optional<Value> parse(const ChoiceSetting& setting, const std::string& text) {
    if (std::ranges::count(setting.choices, text) == 0) {
        return std::nullopt;
    }
    return text;
}

std::optional<Value> parse_as_typed(const TextSetting& /*setting*/, std::string_view text) {
    return std::string{text};
}

std::optional<Value> parse_as_typed(const auto& setting, std::string_view text) {
    return parse(setting, lower_case(text));
}

Value initial_value(const ChoiceSetting& setting) {
    return std::string{setting.initial};
}

Value initial_value(const TextSetting& setting) {
    return std::string{setting.initial};
}

Value initial_value(const auto& setting) {
    return setting.initial;
}

} // namespace

Settings::Settings(std::initializer_list<Declaration> declarations) {
    declare(declarations);
}

void Settings::declare(std::initializer_list<Declaration> declarations) {
    for (const Declaration& declaration : declarations) {
        declare(declaration);
    }
}

void Settings::declare(const Declaration& declaration) {
    std::visit(
        [this](const auto& setting) {
            entries_.push_back({std::string{setting.name}, setting, initial_value(setting)});
        },
        declaration);
}

void Settings::set(std::string_view name, std::string_view text, std::string origin) {
    Entry& entry = entries_[index_of(lower_case(name))];
    const auto value = std::visit(
        [text](const auto& setting) { return parse_as_typed(setting, text); }, entry.declaration);
    if (!value) {
        throw SettingError{fmt::format("{} cannot be \"{}\"; it takes {}", entry.name, text,
                                       range_of(entry.declaration))};
    }
    entry.value = *value;
    entry.origin = std::move(origin);
}

std::string Settings::origin_of(const SettingError& error) const {
    for (const std::string& name : error.culprits()) {
        if (has(name) && !entries_[index_of(name)].origin.empty()) {
            return entries_[index_of(name)].origin;
        }
    }
    return {};
}

std::uint64_t Settings::get(const NumberSetting& setting) const {
    return std::get<std::uint64_t>(entries_[index_of(setting.name)].value);
}

bool Settings::get(const FlagSetting& setting) const {
    return std::get<bool>(entries_[index_of(setting.name)].value);
}

const std::string& Settings::get(const ChoiceSetting& setting) const {
    return std::get<std::string>(entries_[index_of(setting.name)].value);
}

const std::string& Settings::get(const TextSetting& setting) const {
    return std::get<std::string>(entries_[index_of(setting.name)].value);
}

bool Settings::has(std::string_view name) const {
    return std::ranges::count(entries_, name, &Entry::name) != 0;
}

std::size_t Settings::index_of(std::string_view name) const {
    const auto found = std::ranges::find(entries_, name, &Entry::name);
    if (found == entries_.end()) {
        std::vector<std::string> names(entries_.size());
        std::ranges::transform(entries_, names.begin(), &Entry::name);
        throw SettingError{fmt::format(R"(unknown setting "{}"; did you mean "{}"?)", name,
                                       closest_name(name, names))};
    }
    return found - entries_.begin();
}

std::string range_of(const Settings::Declaration& declaration) {
    if (const auto* number = std::get_if<NumberSetting>(&declaration)) {
        return fmt::format("{} to {}{}{}", number->least, number->most,
                           number->unit.empty() ? "" : " ", number->unit);
    }
    if (const auto* choice = std::get_if<ChoiceSetting>(&declaration)) {
        return fmt::format("{}", fmt::join(choice->choices, " or "));
    }
    return std::holds_alternative<TextSetting>(declaration) ? "any text" : "true or false";
}

std::string to_text(const Value& value) {
    return std::visit([](const auto& held) { return fmt::to_string(held); }, value);
}

std::optional<std::uint64_t> parse_number(std::string_view text) {
    const std::string prefix = lower_case(text.substr(0, 2));
    const int base = prefix == "0x" ? 16 : prefix == "0o" ? 8 : 10;
    text.remove_prefix(base == 10 ? 0 : 2);
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
    if (error != std::errc{} || end != text.data() + text.size()) {
        return std::nullopt;
    }
    return number;
}

} // namespace callsim
