#include "callsim/toolchain/assembler/expression.hpp"

#include "callsim/toolchain/assembler/limits.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <charconv>

namespace callsim::assembler {
namespace {

std::int64_t calculate(Arithmetic arithmetic, std::int64_t left, std::int64_t right) {
    switch (arithmetic) {
    case Arithmetic::add:
        return left + right;
    case Arithmetic::subtract:
        return left - right;
    case Arithmetic::multiply:
        return left * right;
    case Arithmetic::divide:
        return left / right;
    case Arithmetic::bit_and:
        return left & right;
    case Arithmetic::bit_or:
        return left | right;
    }
    return 0;
}

} // namespace

Value ExpressionParser::expression(int lowest_precedence) {
    Value left = term();
    while (const BinaryOperator* found = accept_operator(lowest_precedence)) {
        const std::size_t column = scanner_.column();
        left = apply(found->arithmetic, left, expression(found->precedence + 1), column);
    }
    return left;
}

Value ExpressionParser::term() {
    if (++depth_ > limits::expression_depth) {
        scanner_.fail(fmt::format("the expression is nested deeper than the limit of {}",
                                  limits::expression_depth));
    }
    const Value value = wrapped(parse_term());
    --depth_;
    return value;
}

Value ExpressionParser::number(std::string_view digits, unsigned radix, std::size_t column) const {
    std::uint32_t result = 0;
    const auto [end, error] =
        std::from_chars(digits.begin(), digits.end(), result, static_cast<int>(radix));
    if (digits.empty() || end != digits.end()) {
        throw SyntaxError{column,
                          fmt::format("{} is not a number in radix {}", quote(digits), radix)};
    }
    if (error != std::errc{} || std::uint64_t{result} >> bits_ != 0) {
        throw SyntaxError{column, fmt::format("{} does not fit in {} bits", quote(digits), bits_)};
    }
    return {result};
}

const BinaryOperator* ExpressionParser::accept_operator(int lowest_precedence) {
    for (const BinaryOperator& candidate : operators_) {
        if (candidate.precedence >= lowest_precedence && scanner_.accept(candidate.spelling)) {
            return &candidate;
        }
    }
    return nullptr;
}

Value ExpressionParser::apply(Arithmetic arithmetic, const Value& left, const Value& right,
                              std::size_t column) {
    if (!left.is_known || !right.is_known) {
        return unknown_value;
    }
    if (arithmetic == Arithmetic::divide && right.number == 0) {
        diagnostics_.error(column, "division by zero");
        return unknown_value;
    }
    Value result{.number = calculate(arithmetic, left.number, right.number),
                 .is_register = left.is_register || right.is_register};
    const bool is_distance = arithmetic == Arithmetic::subtract && left.section && right.section;
    if (!is_distance) {
        result.section = left.section ? left.section : right.section;
    }
    return wrapped(result);
}

Value ExpressionParser::wrapped(Value value) const {
    const unsigned spare_bits = 64 - bits_;
    value.number = value.is_known ? value.number << spare_bits >> spare_bits : 0;
    return value;
}

} // namespace callsim::assembler
