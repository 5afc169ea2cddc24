#include "callsim/run/toml_file.hpp"

#include "callsim/toolchain/support/files.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace callsim {
namespace {

/// The parser recurses once for each dot of a key, and has no limit of its own on that.
constexpr std::ptrdiff_t most_dots_a_line = 200;

void refuse_deep_keys(const std::string& text, const std::filesystem::path& path) {
    std::istringstream lines{text};
    unsigned number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
        if (std::ranges::count(line.substr(0, line.find('#')), '.') > most_dots_a_line) {
            throw InputError{fmt::format("{}:{}: error: a line may have at most {} dots",
                                         path.string(), number, most_dots_a_line)};
        }
    }
}

} // namespace

toml::table read_toml(const std::filesystem::path& path, const FileReader& read) {
    const std::string text{plain_text(read(path), path)};
    refuse_deep_keys(text, path);
    try {
        return toml::parse(text, path.string());
    } catch (const toml::parse_error& error) {
        fail_at(error.source(), error.description());
    }
}

std::string place_of(const toml::source_region& place) {
    return fmt::format("{}:{}:{}", place.path ? *place.path : "", place.begin.line,
                       place.begin.column);
}

void fail_at(const toml::source_region& place, std::string_view message) {
    throw InputError{fmt::format("{}: error: {}", place_of(place), message)};
}

std::string text_of(const toml::node& node) {
    if (const auto* text = node.as_string()) {
        return text->get();
    }
    if (const auto* number = node.as_integer()) {
        return std::to_string(number->get());
    }
    std::ostringstream written;
    node.visit([&written](const auto& value) { written << value; });
    return written.str();
}

std::string text_value(const std::string& name, const toml::node& node) {
    if (!node.is_string()) {
        fail_at(node.source(), name + " takes a string in quotes");
    }
    return text_of(node);
}

std::vector<std::string> arguments_value(const toml::node& node) {
    if (!node.is_array()) {
        fail_at(node.source(), R"(arguments takes a list, as in ["sort", "-n"])");
    }
    std::vector<std::string> arguments;
    for (const toml::node& argument : *node.as_array()) {
        if (arguments.emplace_back(text_value("an argument", argument)).find('\0') !=
            std::string::npos) {
            fail_at(argument.source(), "an argument cannot hold a NUL");
        }
    }
    return arguments;
}

std::uint64_t number_value(const std::string& name, const toml::node& node, std::int64_t most) {
    const std::int64_t number = node.value_exact<std::int64_t>().value_or(-1);
    if (number < 0 || number > most) {
        fail_at(node.source(), fmt::format("{} takes a whole number from 0 to {}", name, most));
    }
    return number;
}

void for_each_value(const toml::table& table,
                    const std::function<void(const std::string&, const toml::node&)>& visit,
                    const std::string& prefix) {
    for (const auto& [key, node] : table) {
        const std::string name = prefix + std::string{key.str()};
        if (const toml::table* inner = node.as_table()) {
            for_each_value(*inner, visit, name + ".");
        } else {
            visit(name, node);
        }
    }
}

} // namespace callsim
