#pragma once

#include "callsim/toolchain/pascal/front/dialects.hpp"

namespace callsim::pascal {

struct Token {
    /// A symbol is punctuation or a reserved word.
    enum class Kind { name, symbol, integer, real, string, end };

    Kind kind = Kind::end;
    std::string text{}; ///< in lower case, except for the characters of a string
    std::string_view spelling{};
    Position at{};
};

/// Reads a file's tokens, one ahead.
class Lexer {
public:
    Dialect dialect; ///< which the text's directives change as they are passed

    void open(const SourceFile& file, std::uint32_t index);

    [[nodiscard]] const Token& peek() const { return token_; }
    [[nodiscard]] Position at() const { return token_.at; }
    [[nodiscard]] bool is(std::string_view symbol) const {
        return token_.kind == Token::Kind::symbol && token_.text == symbol;
    }
    [[nodiscard]] bool is_name() const { return token_.kind == Token::Kind::name; }
    [[nodiscard]] bool is_name(std::string_view name) const {
        return is_name() && token_.text == name;
    }
    [[nodiscard]] bool is_followed_by(char c) const { return rest_.starts_with(c); }
    /// How many tokens have been read.
    [[nodiscard]] std::size_t count() const { return count_; }

    Token take();
    bool accept(std::string_view symbol);
    void expect(std::string_view symbol);
    Token expect_name();
    [[noreturn]] void fail_expecting(std::string_view wanted) const;

private:
    [[nodiscard]] Position here() const;
    [[nodiscard]] char ahead(std::size_t distance) const {
        return distance < rest_.size() ? rest_[distance] : '\0';
    }
    bool next_line();
    void skip_blanks();
    /// Gives its text if it is a directive.
    std::string skip_comment();
    void obey(const std::string& directive, Position at);
    void skip_unwanted_text();
    void scan();
    std::size_t scan_word();
    std::size_t scan_number();
    std::size_t scan_whole_number(std::size_t start, std::uint64_t& value);
    std::size_t scan_string();
    std::size_t scan_symbol();

    const SourceFile* file_ = nullptr;
    std::uint32_t index_ = 0;
    std::uint32_t line_ = 0;
    std::string_view rest_;
    Token token_;
    std::size_t count_ = 0;
};

} // namespace callsim::pascal
