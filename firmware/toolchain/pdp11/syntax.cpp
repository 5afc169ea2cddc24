#include "callsim/toolchain/pdp11/syntax.hpp"

#include "callsim/toolchain/support/text.hpp"

#include <algorithm>

namespace callsim::pdp11::macro11 {
namespace {

std::string_view take_bracketed(Scanner& scanner) {
    const std::size_t column = scanner.column();
    int depth = 0;
    const std::string_view text = scanner.take_while([&depth](char c) {
        depth += c == '<' ? 1 : c == '>' ? -1 : 0;
        return depth > 0;
    });
    if (!scanner.accept('>')) {
        throw SyntaxError{column, R"(this "<" has no closing ">")"};
    }
    return text.substr(1);
}

/// Tells ^/text/ from an operator such as ^D10.
bool starts_delimited_argument(std::string_view text) {
    constexpr std::string_view operators = "BCDORXbcdorx";
    return text.size() > 1 && text[0] == '^' && operators.find(text[1]) == std::string_view::npos;
}

} // namespace

bool is_local_label(std::string_view name) {
    return name.size() > 1 && name.ends_with('$') &&
           std::all_of(name.begin(), name.end() - 1, assembler::is_digit);
}

std::string take_name(Scanner& scanner) {
    scanner.column();
    return upper_case(scanner.take_while(is_name_character));
}

std::string expect_symbol(Scanner& scanner, std::string_view what) {
    if (!is_name_character(scanner.peek()) || assembler::is_digit(scanner.peek())) {
        scanner.fail_expecting(what);
    }
    return take_name(scanner);
}

std::optional<std::string> take_label(Scanner& scanner) {
    Scanner ahead = scanner;
    std::string name = take_name(ahead);
    if (name.empty() || !ahead.accept(':')) {
        return std::nullopt;
    }
    ahead.accept(':');
    scanner = ahead;
    return name;
}

std::string take_operation(Scanner& scanner) {
    while (take_label(scanner)) {
    }
    return take_name(scanner);
}

std::string_view take_delimited(Scanner& scanner) {
    if (scanner.at_end() || static_cast<unsigned char>(scanner.peek()) >= 0x80) {
        scanner.fail_expecting("text between delimiters, such as /text/");
    }
    const std::size_t column = scanner.column();
    const std::string_view delimiter = scanner.take(1);
    const std::string_view text = scanner.take_while([&](char c) { return c != delimiter[0]; });
    if (scanner.take(1).empty()) {
        throw SyntaxError{column, "the text has no closing " + quote(delimiter)};
    }
    return text;
}

std::string_view take_argument(Scanner& scanner) {
    if (scanner.peek() == '<') {
        return take_bracketed(scanner);
    }
    if (starts_delimited_argument(scanner.rest())) {
        scanner.take(1);
        return take_delimited(scanner);
    }
    return scanner.take_while(
        [](char c) { return c != ',' && c != comment_mark && !assembler::is_blank(c); });
}

unsigned radix50_code(char character, std::size_t column) {
    constexpr std::string_view alphabet = " ABCDEFGHIJKLMNOPQRSTUVWXYZ$. 0123456789";
    const std::size_t code = alphabet.find(upper_case({&character, 1}));
    if (code == std::string_view::npos) {
        throw SyntaxError{column, "Radix-50 has letters, digits, \"$\", \".\" and space, but no " +
                                      quote({&character, 1})};
    }
    return static_cast<unsigned>(code);
}

std::vector<Word> pack_radix50(std::vector<unsigned> codes) {
    std::vector<Word> words((codes.size() + 2) / 3);
    codes.resize(3 * words.size());
    for (std::size_t i = 0; i < codes.size(); ++i) {
        words[i / 3] = static_cast<Word>(words[i / 3] * 050 + codes[i]);
    }
    return words;
}

} // namespace callsim::pdp11::macro11
