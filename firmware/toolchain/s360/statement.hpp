#pragma once

#include "callsim/toolchain/assembler/pass.hpp"
#include "callsim/toolchain/assembler/scanner.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace callsim::s360::bal {

using assembler::Scanner;
using assembler::SyntaxError;
using assembler::Value;

constexpr bool starts_symbol(char c) {
    return assembler::is_letter(c) || c == '$' || c == '#' || c == '@' || c == '_';
}
constexpr bool continues_symbol(char c) {
    return starts_symbol(c) || assembler::is_digit(c);
}

/// The fields of a statement. Names and operations are in upper case.
struct Statement {
    std::string text; ///< up to the end of the operands, without the remarks
    std::string name;
    std::string operation;
    std::size_t operation_column = 1;
    std::size_t operand_start = 0;

    /// Empty for a comment or a blank line.
    static Statement split(std::string_view line);

    [[nodiscard]] bool is_empty() const { return name.empty() && operation.empty(); }
    /// A lone comma stands for no operands, so that remarks can follow.
    [[nodiscard]] std::string_view operand_text() const;
    [[nodiscard]] Scanner operands() const;
};

/// The line in hand, joined with those that continue it.
std::string read_card(assembler::Pass& pass);

/// The length of the text up to a comma or a closing bracket that is not within brackets or quotes.
std::size_t operand_length(std::string_view text);
std::vector<std::string> split_operands(std::string_view text);
/// The items of "(A,B)"; any other text is its own only item.
std::vector<std::string> sublist_of(std::string_view text);

/// At the opening quote. Returns what is between the quotes, as written.
std::string_view take_quoted(Scanner& scanner);
std::string take_symbol(Scanner& scanner, std::string_view what);
void expect_operands_end(Scanner& scanner);

} // namespace callsim::s360::bal
