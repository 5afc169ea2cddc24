#include "callsim/microcode/source.hpp"

#include "callsim/sim/spelling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

namespace callsim::microcode {
namespace {

bool is_in_word(char letter) {
    const auto byte = static_cast<unsigned char>(letter);
    return std::isalnum(byte) != 0 || letter == '_' || byte > 127;
}

std::size_t choose(const Attribute& given, std::string_view what,
                   std::span<const std::string_view> choices) {
    const auto found = std::ranges::find(choices, normal(given.value), normal);
    if (found == choices.end()) {
        throw Error{given.line, fmt::format(R"({} cannot be {:?}; the choices are "{}")", what,
                                            given.value, fmt::join(choices, R"(", ")"))};
    }
    return found - choices.begin();
}

std::string_view without_blanks(std::string_view text) {
    text.remove_prefix(text.starts_with(' ') ? 1 : 0);
    text.remove_suffix(text.ends_with(' ') ? 1 : 0);
    return text;
}

bool match_rest(std::string_view pattern, std::string_view text,
                const std::function<bool(std::string_view)>& accepts,
                std::vector<std::string_view>& parts) {
    const std::size_t hole = pattern.find("{}");
    text = without_blanks(text);
    if (hole == std::string_view::npos) {
        return pattern == text;
    }
    if (!text.starts_with(pattern.substr(0, hole))) {
        return false;
    }
    text.remove_prefix(hole);
    for (std::size_t length = 1; length <= text.size(); ++length) {
        parts.push_back(without_blanks(text.substr(0, length)));
        if (!parts.back().empty() && accepts(parts.back()) &&
            match_rest(pattern.substr(hole + 2), text.substr(length), accepts, parts)) {
            return true;
        }
        parts.pop_back();
    }
    return false;
}

} // namespace

std::string Step::text() const {
    std::string all;
    for (const Order& order : orders) {
        all += all.empty() ? "" : "; ";
        if (!order.condition.empty()) {
            all += fmt::format("{} {}: ", order.is_negated ? "unless" : "if", order.condition);
        }
        all += order.text;
    }
    return all;
}

std::size_t Step::cause_among(std::span<const std::string_view> names) const {
    return choose({cause, cause_line}, "the cause", names);
}

std::optional<std::size_t> Routine::target_of(const Order& order, unsigned at) const {
    constexpr std::string_view verb = "goto ";
    const std::string text = normal(order.text);
    if (!text.starts_with(verb)) {
        return std::nullopt;
    }
    const std::string label = text.substr(verb.size());
    const auto found =
        std::ranges::find(steps, label, [](const Step& step) { return normal(step.label); });
    if (found == steps.end()) {
        throw Error{at, fmt::format("{:?} has no label {:?}", name, label)};
    }
    return found - steps.begin();
}

std::uint64_t Routine::opcode(unsigned radix) const {
    const auto given = attributes.find("opcode");
    if (given == attributes.end()) {
        throw Error{line, "a new instruction needs a line that gives its opcode"};
    }
    const auto number = number_in(normal(given->second.value), radix);
    if (!number) {
        throw Error{given->second.line,
                    fmt::format("{:?} is not a number in base {}", given->second.value, radix)};
    }
    return *number;
}

std::size_t Routine::choice(const std::string& attribute,
                            std::span<const std::string_view> choices) const {
    const auto given = attributes.find(attribute);
    return given == attributes.end() ? 0 : choose(given->second, "the " + attribute, choices);
}

std::string normal(std::string_view text) {
    std::string result;
    bool follows_blank = false;
    for (const char letter : text) {
        if (letter == ' ' || letter == '\t') {
            follows_blank = true;
            continue;
        }
        if (follows_blank && !result.empty() && is_in_word(result.back()) && is_in_word(letter)) {
            result += ' ';
        }
        follows_blank = false;
        result += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return result;
}

std::optional<std::uint64_t> number_in(std::string_view text, unsigned radix) {
    if (text.starts_with("0x") || text.starts_with("0o")) {
        radix = text[1] == 'x' ? 16 : 8;
        text.remove_prefix(2);
    } else if (text.ends_with('.')) {
        radix = 10;
        text.remove_suffix(1);
    }
    std::uint64_t number = 0;
    const auto [end, error] =
        std::from_chars(text.begin(), text.end(), number, static_cast<int>(radix));
    return error == std::errc{} && end == text.end() ? std::optional{number} : std::nullopt;
}

std::optional<std::vector<std::string_view>>
match(std::string_view pattern, std::string_view text,
      const std::function<bool(std::string_view)>& accepts) {
    std::vector<std::string_view> parts;
    return match_rest(pattern, text, accepts, parts) ? std::optional{parts} : std::nullopt;
}

void refuse_unknown(unsigned line, std::string_view typed, std::string_view what,
                    const std::vector<std::string>& known) {
    throw Error{line, fmt::format("{:?} is not {}; did you mean {:?}?", typed, what,
                                  closest_name(typed, known))};
}

} // namespace callsim::microcode
