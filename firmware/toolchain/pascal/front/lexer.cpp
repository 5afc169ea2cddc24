#include "callsim/toolchain/pascal/front/lexer.hpp"

#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <sstream>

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

char lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

bool is_directive(std::string_view text, std::string_view name) {
    return text.starts_with(name) && (text.size() == name.size() || !is_letter(text[name.size()]));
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
            const Position start = here();
            obey(skip_comment(), start);
        } else if (rest_.starts_with("\xC2\xA0")) { // a no-break space, as pasted from a page
            rest_.remove_prefix(2);
        } else if (std::string_view{" \t\f\v"}.find(rest_[0]) != std::string_view::npos) {
            rest_.remove_prefix(1);
        } else {
            return;
        }
    }
}

std::string Lexer::skip_comment() {
    const Position start = here();
    const std::string_view opening = rest_[0] == '{' ? "{" : "(*";
    const auto closes_with = [&](std::string_view closing, std::string_view its_opening) {
        return rest_.starts_with(closing) &&
               (opening == its_opening || dialect.mixes_comment_brackets());
    };
    rest_.remove_prefix(opening.size());
    const bool is_for_compiler = rest_.starts_with('$');
    std::string text;
    for (unsigned depth = 1; depth != 0;) {
        if (closes_with("}", "{") || closes_with("*)", "(*")) {
            rest_.remove_prefix(rest_[0] == '}' ? 1 : 2);
            --depth;
        } else if (!rest_.empty()) {
            depth += dialect.nests_comments() && rest_.starts_with(opening) ? 1 : 0;
            text.append(is_for_compiler ? 1 : 0, lower_case(rest_[0]));
            rest_.remove_prefix(1);
        } else if (!next_line()) {
            throw CompileError{start, "this comment is never closed"};
        }
    }
    return text.erase(0, 1);
}

void Lexer::obey(const std::string& directive, Position at) {
    const bool wants_defined = is_directive(directive, "ifdef");
    if (wants_defined || is_directive(directive, "ifndef")) {
        std::string name;
        std::istringstream{directive} >> name >> name;
        if (dialect.defined.contains(name) != wants_defined) {
            skip_unwanted_text();
        }
    } else if (is_directive(directive, "else")) {
        skip_unwanted_text();
    } else if (is_directive(directive, "if") || is_directive(directive, "ifopt") ||
               is_directive(directive, "elseif")) {
        refuse_feature("conditional directives but {$ifdef} and {$ifndef}", at);
    } else {
        dialect.obey(directive, at);
    }
}

/// Up to the {$else} or the {$endif} that belongs to the directive just read.
void Lexer::skip_unwanted_text() {
    const Position start = here();
    for (unsigned depth = 1; depth != 0;) {
        if (rest_.starts_with('{') || rest_.starts_with("(*")) {
            const std::string directive = skip_comment();
            if (is_directive(directive, "endif") || is_directive(directive, "ifend") ||
                (depth == 1 && is_directive(directive, "else"))) {
                --depth;
            } else if (directive.starts_with("if")) {
                ++depth;
            }
        } else if (!rest_.empty() && !rest_.starts_with("//")) {
            const std::size_t last = rest_[0] == '\'' ? rest_.find('\'', 1) : 0;
            rest_.remove_prefix(std::min(last, rest_.size() - 1) + 1);
        } else if (!next_line()) {
            throw CompileError{start, "this directive has no {$endif}"};
        }
    }
}

void Lexer::scan() {
    skip_blanks();
    token_ = {.at = here()};
    if (rest_.empty()) {
        return;
    }
    const std::size_t length = is_letter(rest_[0])                     ? scan_word()
                               : is_digit(rest_[0]) || rest_[0] == '$' ? scan_number()
                               : rest_[0] == '\'' || rest_[0] == '#'   ? scan_string()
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
        token_.text += lower_case(c);
    }
    token_.kind = std::ranges::binary_search(reserved_words, std::string_view{token_.text})
                      ? Token::Kind::symbol
                      : Token::Kind::name;
    return length;
}

/// In decimal, or in hexadecimal after a dollar sign.
std::size_t Lexer::scan_whole_number(std::size_t start, std::uint64_t& value) {
    const bool is_hexadecimal = ahead(start) == '$';
    const auto [end, error] =
        std::from_chars(rest_.data() + start + (is_hexadecimal ? 1 : 0),
                        rest_.data() + rest_.size(), value, is_hexadecimal ? 16 : 10);
    if (error != std::errc{}) {
        throw CompileError{at(), "expected a number of up to 64 bits after this sign"};
    }
    return end - rest_.data();
}

std::size_t Lexer::scan_number() {
    if (rest_[0] == '$') {
        dialect.require("hexadecimal numbers", at());
        std::uint64_t value = 0;
        const std::size_t length = scan_whole_number(0, value);
        token_.kind = Token::Kind::integer;
        token_.text = std::to_string(static_cast<std::int64_t>(value));
        return length;
    }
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
    std::size_t next = 0;
    while (ahead(next) == '\'' || ahead(next) == '#') {
        if (rest_[next] == '#') {
            dialect.require("character codes in strings", at());
            std::uint64_t code = 0;
            next = scan_whole_number(next + 1, code);
            if (code > 255) {
                throw CompileError{at(), "a character's code is at most 255"};
            }
            token_.text += static_cast<char>(code);
            continue;
        }
        const std::size_t end = rest_.find('\'', next + 1);
        if (end == std::string_view::npos) {
            throw CompileError{at(), "this string is not closed on its line"};
        }
        // A doubled quote keeps its first half.
        token_.text += rest_.substr(next + 1, end - next - (ahead(end + 1) == '\'' ? 0 : 1));
        next = end + 1;
    }
    return next;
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
    token_.text = rest_[0] == '@' && dialect.reads_at_sign_as_arrow() ? "^" : rest_.substr(0, 1);
    return 1;
}

} // namespace callsim::pascal
