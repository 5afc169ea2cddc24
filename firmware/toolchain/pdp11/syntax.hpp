#pragma once

#include "callsim/toolchain/pdp11/context.hpp"

/// The pieces that MACRO-11's statements are made of.
namespace callsim::pdp11::macro11 {

inline constexpr char comment_mark = ';';

constexpr bool is_name_character(char c) {
    return assembler::is_letter(c) || assembler::is_digit(c) || c == '.' || c == '$' || c == '_';
}

/// Digits and a dollar sign.
bool is_local_label(std::string_view name);

/// The symbol, number or local label that comes next, in upper case; empty if there is none.
std::string take_name(Scanner& scanner);
/// A name that does not start with a digit; `what` describes it in the error.
std::string expect_symbol(Scanner& scanner, std::string_view what);
/// A name and its colon or two, if they come next.
std::optional<std::string> take_label(Scanner& scanner);
/// The name that follows any labels.
std::string take_operation(Scanner& scanner);

/// Text between two of any one character: /text/.
std::string_view take_delimited(Scanner& scanner);
/// A macro argument: <text>, ^/text/, or all up to a comma, a blank or a comment.
std::string_view take_argument(Scanner& scanner);

/// Throws SyntaxError for a character that Radix-50 lacks.
unsigned radix50_code(char character, std::size_t column);
/// Three codes to a word, the last word filled up with spaces.
std::vector<Word> pack_radix50(std::vector<unsigned> codes);

} // namespace callsim::pdp11::macro11
