#pragma once

#include "callsim/toolchain/assembler/expression.hpp"
#include "callsim/toolchain/s360/context.hpp"

namespace callsim::s360::bal {

struct Expression {
    Value value;
    std::int64_t length = 1; ///< the length attribute of its first term
    std::size_t column = 1;
    std::string_view text{};
};

/// Literals may stand only in instructions.
Expression parse_expression(Context& context, Scanner& scanner, bool allows_literals = false);

/// The number of an absolute expression. If it is not known, or is out of range, which is reported,
/// the result is `least`.
std::int64_t in_range(Context& context, const Expression& expression, std::string_view what,
                      std::int64_t least, std::int64_t most);
std::int64_t parse_number(Context& context, Scanner& scanner, std::string_view what,
                          std::int64_t least, std::int64_t most);
unsigned parse_register(Context& context, Scanner& scanner);
/// The halfword that names an address in an instruction. Without a base, a USING supplies one.
unsigned base_and_displacement(Context& context, const Expression& address,
                               std::optional<unsigned> base);

/// The terms that ordinary and macro expressions share.
class TermParser : public assembler::ExpressionParser {
protected:
    TermParser(Context& context, Scanner& scanner,
               std::span<const assembler::BinaryOperator> operators)
        : ExpressionParser{scanner, context.pass.diagnostics, operators, 32}, context_{context} {}

    /// A decimal number, or X'..', B'..' or C'..'.
    std::optional<Value> self_defining_term();
    /// Takes a letter and a quote, as in L'.
    bool accept_prefix(char letter);

    Context& context_;
};

} // namespace callsim::s360::bal
