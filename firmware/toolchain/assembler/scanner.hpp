#pragma once

#include <string>
#include <string_view>

namespace callsim::assembler {

constexpr bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}
constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}
constexpr bool is_letter(char c) {
    return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
}

/// A cursor in one line. There is no token stream, since in assembly language what a character
/// means depends on the statement; to look ahead, copy the scanner.
class Scanner {
public:
    Scanner(std::string_view line, char comment) : line_{line}, comment_{comment} {}

    // These take the line as it is.
    [[nodiscard]] std::string_view rest() const { return line_.substr(position_); }
    [[nodiscard]] std::string_view since(std::size_t column) const {
        return line_.substr(column - 1, position_ + 1 - column);
    }
    std::string_view take(std::size_t count);
    template <typename Predicate>
    std::string_view take_while(Predicate belongs) {
        const std::size_t start = position_;
        while (position_ < line_.size() && belongs(line_[position_])) {
            ++position_;
        }
        return line_.substr(start, position_ - start);
    }

    // These first skip blanks.
    /// Of the next character, from 1.
    std::size_t column() {
        take_while(is_blank);
        return position_ + 1;
    }
    /// The next character, or NUL at the end of the line.
    char peek() { return column() <= line_.size() ? line_[position_] : '\0'; }
    /// Nothing is left but a comment.
    bool at_end() { return peek() == '\0' || peek() == comment_; }
    bool accept(char wanted);
    bool accept(std::string_view wanted);
    void expect(char wanted);
    void expect_end();
    /// Throws SyntaxError at the next character.
    [[noreturn]] void fail(const std::string& message);
    /// Throws "expected <what>, but found ...".
    [[noreturn]] void fail_expecting(std::string_view what);

private:
    std::string_view line_;
    std::size_t position_ = 0;
    char comment_;
};

} // namespace callsim::assembler
