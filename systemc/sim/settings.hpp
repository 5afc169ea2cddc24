#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace callsim {

struct NumberSetting {
    std::string_view name;
    std::uint64_t initial;
    std::uint64_t least;
    std::uint64_t most;
    std::string_view unit;
    std::string_view description;
};

struct FlagSetting {
    std::string_view name;
    bool initial;
    std::string_view description;
};

struct ChoiceSetting {
    std::string_view name;
    std::string_view initial;
    std::vector<std::string> choices;
    std::string_view description;
};

struct TextSetting {
    std::string_view name;
    std::string_view initial;
    std::string_view description;
};

/// A setting that is unknown, or a value or combination that cannot be used.
class SettingError : public std::runtime_error {
public:
    /// The culprits are the names of the settings at fault, so that their place can be shown.
    explicit SettingError(const std::string& message, std::vector<std::string> culprits = {})
        : std::runtime_error{message}, culprits_{std::move(culprits)} {}

    [[nodiscard]] const std::vector<std::string>& culprits() const { return culprits_; }

private:
    std::vector<std::string> culprits_;
};

/// The settings of one simulation: each is declared, may be set from text, and is read by type.
class Settings {
public:
    using Declaration = std::variant<NumberSetting, FlagSetting, ChoiceSetting, TextSetting>;
    using Value = std::variant<std::uint64_t, bool, std::string>;

    struct Entry {
        std::string name;
        Declaration declaration;
        Value value;
        std::string origin{}; ///< "file:line:column" where it was set, if in a file
    };

    Settings() = default;
    Settings(std::initializer_list<Declaration> declarations);

    void declare(const Declaration& declaration);
    void declare(std::initializer_list<Declaration> declarations);

    /// Throws SettingError for an unknown name, with a suggestion, or a value out of range.
    void set(std::string_view name, std::string_view text, std::string origin = {});

    /// Where the first of an error's culprits that comes from a file was set; empty if none does.
    [[nodiscard]] std::string origin_of(const SettingError& error) const;

    [[nodiscard]] std::uint64_t get(const NumberSetting& setting) const;
    [[nodiscard]] bool get(const FlagSetting& setting) const;
    [[nodiscard]] const std::string& get(const ChoiceSetting& setting) const;
    [[nodiscard]] const std::string& get(const TextSetting& setting) const;

    [[nodiscard]] bool has(std::string_view name) const;

    /// In order of declaration.
    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

private:
    [[nodiscard]] std::size_t index_of(std::string_view name) const;

    std::vector<Entry> entries_;
};

/// The values that a setting takes, in words: "0 to 255 cycles", "true or false".
std::string range_of(const Settings::Declaration& declaration);

/// A value as Settings::set takes it.
std::string to_text(const Settings::Value& value);

/// A whole number in decimal, or with the prefix 0x or 0o.
std::optional<std::uint64_t> parse_number(std::string_view text);

} // namespace callsim
