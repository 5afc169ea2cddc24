#pragma once

#include "callsim/toolchain/assembler/diagnostics.hpp"
#include "callsim/toolchain/assembler/scanner.hpp"
#include "callsim/toolchain/assembler/value.hpp"

#include <span>

namespace callsim::assembler {

enum class Arithmetic : std::uint8_t { add, subtract, multiply, divide, bit_and, bit_or };

struct BinaryOperator {
    std::string_view spelling;
    Arithmetic arithmetic;
    int precedence; ///< a higher one binds tighter; equal ones go from left to right
};

/// Evaluates as it parses. A language gives its binary operators, its word size and its terms.
class ExpressionParser {
public:
    /// Every result is a signed number of `bits` bits, 32 at most.
    ExpressionParser(Scanner& scanner, Diagnostics& diagnostics,
                     std::span<const BinaryOperator> operators, unsigned bits)
        : scanner_{scanner}, diagnostics_{diagnostics}, operators_{operators}, bits_{bits} {}
    virtual ~ExpressionParser() = default;

    Value expression(int lowest_precedence = 0);
    Value term();

protected:
    /// A number, a symbol, a unary operator with its term(), or an expression() in brackets.
    virtual Value parse_term() = 0;

    /// The value of digits in a radix up to 16. Throws unless it fits the word, unsigned.
    [[nodiscard]] Value number(std::string_view digits, unsigned radix, std::size_t column) const;

    Scanner& scanner_;

private:
    const BinaryOperator* accept_operator(int lowest_precedence);
    Value apply(Arithmetic arithmetic, const Value& left, const Value& right, std::size_t column);
    [[nodiscard]] Value wrapped(Value value) const;

    Diagnostics& diagnostics_;
    std::span<const BinaryOperator> operators_;
    unsigned bits_;
    std::size_t depth_ = 0;
};

} // namespace callsim::assembler
