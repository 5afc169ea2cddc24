#include "callsim/toolchain/pascal/front/lexer.hpp"

#include "callsim/toolchain/pascal/front/dialects.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace callsim::pascal {
namespace {

constexpr auto reserved_words = std::to_array<std::string_view>(
    {"and", "array", "begin", "case",     "const",  "div",       "do",      "downto", "else",
     "end", "file",  "for",   "function", "goto",   "if",        "in",      "label",  "mod",
     "nil", "not",   "of",    "or",       "packed", "procedure", "program", "record", "repeat",
     "set", "then",  "to",    "type",     "until",  "var",       "while",   "with"});

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

} // namespace

void Lexer::open(const SourceFile& file, std::uint32_t index) {
    file_ = &file;
    index_ = index;
    line_ = 0;
    rest_ = {};
    scan();
}

Token Lexer::take() {
    Token taken = std::move(token_);
    scan();
    return taken;
}

bool Lexer::accept(std::string_view symbol) {
    const bool is_there = is(symbol);
    if (is_there) {
        scan();
    }
    return is_there;
}

void Lexer::expect(std::string_view symbol) {
    if (!accept(symbol)) {
        fail_expecting(quote(symbol));
    }
}

Token Lexer::expect_name() {
    if (!is_name()) {
        fail_expecting("a name");
    }
    return take();
}

void Lexer::fail_expecting(std::string_view wanted) const {
    if (token_.kind != Token::Kind::string) {
        refuse_foreign_syntax(token_.text, at());
    }
    throw CompileError{at(), fmt::format("expected {}, not {}", wanted,
                                         token_.kind == Token::Kind::end ? "the end of the file"
                                                                         : quote(token_.spelling))};
}

Position Lexer::here() const {
    const std::size_t length = line_ == 0 ? 0 : file_->lines[line_ - 1].size();
    return {index_, std::max(line_, 1U), static_cast<std::uint32_t>(length - rest_.size() + 1)};
}

bool Lexer::next_line() {
    const bool has_more = line_ < file_->lines.size();
    rest_ = has_more ? file_->lines[line_++] : std::string_view{};
    return has_more;
}

void Lexer::skip_blanks() {
    while (true) {
        if (rest_.empty() || rest_.starts_with("//")) {
            if (!next_line()) {
                return;
            }
        } else if (rest_.starts_with('{') || rest_.starts_with("(*")) {
            skip_comment();
        } else if (rest_.starts_with("\xC2\xA0")) { // a no-break space, as pasted from a page
            rest_.remove_prefix(2);
        } else if (std::string_view{" \t\f\v"}.find(rest_[0]) != std::string_view::npos) {
            rest_.remove_prefix(1);
        } else {
            return;
        }
    }
}

/// As in the standard, either bracket closes either kind of comment.
void Lexer::skip_comment() {
    const Position start = here();
    rest_.remove_prefix(rest_[0] == '{' ? 1 : 2);
    while (!rest_.starts_with('}') && !rest_.starts_with("*)")) {
        if (!rest_.empty()) {
            rest_.remove_prefix(1);
        } else if (!next_line()) {
            throw CompileError{start, "this comment is never closed"};
        }
    }
    rest_.remove_prefix(rest_[0] == '}' ? 1 : 2);
}

void Lexer::scan() {
    skip_blanks();
    token_ = {.at = here()};
    if (rest_.empty()) {
        return;
    }
    const std::size_t length = is_letter(rest_[0])  ? scan_word()
                               : is_digit(rest_[0]) ? scan_number()
                               : rest_[0] == '\''   ? scan_string()
                                                    : scan_symbol();
    if (length > limits::token_bytes) {
        throw CompileError{at(), fmt::format("a name, number or string is limited to {} bytes",
                                             limits::token_bytes)};
    }
    if (++count_ > limits::tokens) {
        throw CompileError{at(), fmt::format("a program is limited to {} tokens", limits::tokens)};
    }
    token_.spelling = rest_.substr(0, length);
    rest_.remove_prefix(length);
}

std::size_t Lexer::scan_word() {
    std::size_t length = 0;
    for (char c = ahead(0); is_letter(c) || is_digit(c); c = ahead(++length)) {
        token_.text += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    token_.kind = std::ranges::binary_search(reserved_words, std::string_view{token_.text})
                      ? Token::Kind::symbol
                      : Token::Kind::name;
    return length;
}

std::size_t Lexer::scan_number() {
    const auto after_digits = [this](std::size_t from) {
        while (is_digit(ahead(from))) {
            ++from;
        }
        return from;
    };
    const std::size_t whole = after_digits(0);
    std::size_t length = whole;
    if (ahead(length) == '.' && is_digit(ahead(length + 1))) {
        length = after_digits(length + 1);
    }
    if (ahead(length) == 'e' || ahead(length) == 'E') {
        const bool has_sign = ahead(length + 1) == '+' || ahead(length + 1) == '-';
        const std::size_t digits = length + (has_sign ? 2 : 1);
        length = is_digit(ahead(digits)) ? after_digits(digits) : length;
    }
    token_.kind = length == whole ? Token::Kind::integer : Token::Kind::real;
    token_.text = rest_.substr(0, length);
    return length;
}

std::size_t Lexer::scan_string() {
    token_.kind = Token::Kind::string;
    for (std::size_t next = 1; next < rest_.size(); ++next) {
        if (rest_[next] == '\'' && ahead(++next) != '\'') {
            return next;
        }
        token_.text += rest_[next];
    }
    throw CompileError{at(), "this string is not closed on its line"};
}

std::size_t Lexer::scan_symbol() {
    token_.kind = Token::Kind::symbol;
    for (const std::string_view symbol :
         {"...", "..", ":=", "<=", ">=", "<>", "(.", ".)", "+=", "-=", "*=", "/=", "**"}) {
        if (rest_.starts_with(symbol)) {
            token_.text = symbol == "(." ? "[" : symbol == ".)" ? "]" : symbol;
            return symbol.size();
        }
    }
    if (static_cast<unsigned char>(rest_[0]) > 127) {
        throw CompileError{at(), "a character outside ASCII may stand only in a comment or string"};
    }
    token_.text = rest_.substr(0, 1);
    return 1;
}

} // namespace callsim::pascal
