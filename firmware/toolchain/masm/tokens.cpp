#include "callsim/toolchain/masm/tokens.hpp"

#include "callsim/toolchain/assembler/scanner.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::masm {
namespace {

/// At the opening quote; a doubled one stands for itself.
std::string take_string(assembler::Scanner& scanner) {
    const std::size_t column = scanner.column();
    const char mark = scanner.take(1)[0];
    for (std::string text;; text += scanner.take(1)) {
        text += scanner.take_while([mark](char c) { return c != mark; });
        if (scanner.take(1).empty()) {
            throw SyntaxError{column, "this quote is never closed"};
        }
        if (!scanner.rest().starts_with(mark)) {
            return text;
        }
    }
}

} // namespace

bool is_in_name(char c) {
    return assembler::is_letter(c) || assembler::is_digit(c) || c == '_' || c == '@' || c == '$' ||
           c == '?';
}

bool is_among(std::string_view word, std::string_view words) {
    return words.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

unsigned size_of_register(std::string_view word) {
    return is_among(word, " AL CL DL BL AH CH DH BH ")                                ? 1
           : is_among(word, " AX CX DX BX SP BP SI DI ") || is_segment_register(word) ? 2
                                                                                      : 0;
}

bool is_segment_register(std::string_view word) {
    return is_among(word, " ES CS SS DS ");
}

Tokens tokens_of(std::string_view line) {
    Tokens tokens;
    for (assembler::Scanner scanner{line, ';'}; !scanner.at_end();) {
        const char first = scanner.peek();
        Token& token =
            tokens.emplace_back(Token{.kind = Token::Kind::mark, .column = scanner.column()});
        if (first == '\'' || first == '"') {
            token.kind = Token::Kind::string;
            token.text = take_string(scanner);
            continue;
        }
        token.text = scanner.take(1);
        if (assembler::is_digit(first)) {
            token.kind = Token::Kind::number;
            token.text += scanner.take_while([](char c) { return is_in_name(c) || c == '.'; });
        } else if (is_in_name(first) || (first == '.' && tokens.size() == 1)) {
            token.kind = Token::Kind::name;
            token.text += scanner.take_while(is_in_name);
        }
        token.word = upper_case(token.text);
    }
    return tokens;
}

Cursor::Cursor(std::span<const Token> tokens)
    : rest_{tokens}, end_{.column = tokens.empty()
                                        ? 1
                                        : tokens.back().column + tokens.back().text.size()} {}

Token Cursor::take() {
    Token taken = peek();
    rest_ = rest_.subspan(at_end() ? 0 : 1);
    return taken;
}

Token Cursor::take_name() {
    if (peek().kind != Token::Kind::name) {
        fail_expecting("a name");
    }
    return take();
}

bool Cursor::accept(std::string_view word) {
    const bool is_there = is(word);
    rest_ = rest_.subspan(is_there ? 1 : 0);
    return is_there;
}

void Cursor::expect(std::string_view word) {
    if (!accept(word)) {
        fail_expecting(quote(word));
    }
}

void Cursor::fail_expecting(std::string_view what) const {
    throw SyntaxError{peek().column,
                      fmt::format("expected {}, but {}", what,
                                  at_end() ? "the statement ends" : "found " + quote(peek().text))};
}

} // namespace callsim::masm
