#pragma once

#include "callsim/toolchain/assembler/diagnostics.hpp"

#include <span>

namespace callsim::masm {

using assembler::SyntaxError;

struct Token {
    enum class Kind : std::uint8_t { end, name, number, string, mark };

    Kind kind = Kind::end;
    std::string text{}; ///< of a string, its characters
    std::string word{}; ///< in upper case; empty for a string
    std::size_t column = 1;
};

using Tokens = std::vector<Token>;

/// A statement, at the line of the source that led to it.
struct Line {
    Tokens tokens;
    assembler::Place place;
};

bool is_in_name(char c);
/// Whether a word is in a list that has a blank before and after each.
bool is_among(std::string_view word, std::string_view words);
/// 0 for any other word.
unsigned size_of_register(std::string_view word);
bool is_segment_register(std::string_view word);

/// Up to the comment.
Tokens tokens_of(std::string_view line);

class Cursor {
public:
    explicit Cursor(std::span<const Token> tokens);

    [[nodiscard]] std::span<const Token> rest() const { return rest_; }
    [[nodiscard]] bool at_end() const { return rest_.empty(); }
    [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
        return ahead < rest_.size() ? rest_[ahead] : end_;
    }
    [[nodiscard]] bool is(std::string_view word) const { return peek().word == word; }

    Token take();
    Token take_name();
    void skip_rest() { rest_ = {}; }
    bool accept(std::string_view word);
    void expect(std::string_view word);
    [[noreturn]] void fail_expecting(std::string_view what) const;

private:
    std::span<const Token> rest_;
    Token end_;
};

} // namespace callsim::masm
