#include "callsim/toolchain/s360/expressions.hpp"

#include "callsim/cpu/s360/isa/instructions.hpp"
#include "callsim/toolchain/s360/constants.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::s360::bal {
namespace {

constexpr std::array<assembler::BinaryOperator, 2> product_operators{
    {{"*", assembler::Arithmetic::multiply, 0}, {"/", assembler::Arithmetic::divide, 0}}};

/// The core does products. Sums are done here, since addresses must pair off by section in any
/// order, as in TABLE+FIELD-RECORD.
class OperandParser : public TermParser {
public:
    OperandParser(Context& context, Scanner& scanner, bool allows_literals)
        : TermParser{context, scanner, product_operators}, allows_literals_{allows_literals} {}

    [[nodiscard]] std::int64_t length() const { return length_.value_or(1); }

    Value sum() {
        const std::size_t column = scanner_.column();
        std::map<assembler::SectionId, int> addresses;
        Value total;
        int sign = scanner_.accept('-') ? -1 : 1;
        do {
            const Value next = product();
            total.number = static_cast<std::int32_t>(total.number + sign * next.number);
            total.is_known = total.is_known && next.is_known;
            if (next.section && (addresses[*next.section] += sign) == 0) {
                addresses.erase(*next.section);
            }
            sign = scanner_.accept('-') ? -1 : scanner_.accept('+') ? 1 : 0;
        } while (sign != 0);
        if (!total.is_known) {
            return assembler::unknown_value;
        }
        if (addresses.size() == 1 && addresses.begin()->second == 1) {
            total.section = addresses.begin()->first;
        } else if (!addresses.empty() && allows_literals_) {
            return refuse(column, "is neither one address nor a plain number");
        }
        return total;
    }

private:
    Value product() {
        const std::size_t column = scanner_.column();
        const unsigned outer_terms = std::exchange(terms_, 0);
        const Value value = expression();
        const bool is_product = std::exchange(terms_, outer_terms) > 1;
        return is_product && value.section
                   ? refuse(column, "multiplies, divides or negates an address")
                   : value;
    }

    Value refuse(std::size_t column, std::string_view reason) {
        context_.pass.diagnostics.error(
            column, fmt::format("{} {}", quote(scanner_.since(column)), reason));
        return assembler::unknown_value;
    }

    Value with_length(const Value& value, std::int64_t length) {
        length_ = length_.value_or(length);
        return value;
    }

    Value parse_term() override {
        if (scanner_.accept('+')) {
            return term();
        }
        ++terms_;
        const std::size_t column = scanner_.column();
        if (scanner_.accept('-')) {
            Value value = term();
            value.number = -value.number;
            return value;
        }
        if (scanner_.accept('(')) {
            const Value value = sum();
            scanner_.expect(')');
            return value;
        }
        if (scanner_.accept('*')) {
            return with_length(context_.location(), context_.statement_length);
        }
        if (scanner_.peek() == '=') {
            return literal();
        }
        if (const std::optional<Value> value = self_defining_term()) {
            return with_length(*value, 1);
        }
        if (accept_prefix('L')) {
            return with_length(
                scanner_.accept('*')
                    ? Value{context_.statement_length}
                    : context_.length_of(take_symbol(scanner_, "a name after L'"), column),
                1);
        }
        const std::string name = take_symbol(scanner_, "a name, a number or \"*\"");
        if (scanner_.peek() == '\'') {
            throw SyntaxError{
                column,
                fmt::format("{0}'...' is not a term; a literal is written ={0}'...'", name)};
        }
        return with_length(context_.value_of(name, column),
                           context_.length_of(name, column).number);
    }

    Value literal() {
        const std::size_t column = scanner_.column();
        if (!allows_literals_) {
            scanner_.fail("a literal may stand only for an instruction's storage operand");
        }
        scanner_.expect('=');
        const Constant constant{context_, scanner_, true};
        Bytes bytes = constant.all_bytes();
        return with_length(context_.add_literal(scanner_.since(column), std::move(bytes)),
                           constant.length());
    }

    bool allows_literals_;
    unsigned terms_ = 0;
    std::optional<std::int64_t> length_;
};

} // namespace

bool TermParser::accept_prefix(char letter) {
    scanner_.column();
    const bool is_there = upper_case(scanner_.rest().substr(0, 2)) == std::string{letter, '\''};
    scanner_.take(is_there ? 2 : 0);
    return is_there;
}

std::optional<Value> TermParser::self_defining_term() {
    const std::size_t column = scanner_.column();
    if (assembler::is_digit(scanner_.peek())) {
        return number(scanner_.take_while(continues_symbol), 10, column);
    }
    const std::string prefix = upper_case(scanner_.rest().substr(0, 2));
    if (prefix != "X'" && prefix != "B'" && prefix != "C'") {
        return std::nullopt;
    }
    scanner_.take(1);
    const std::string_view text = take_quoted(scanner_);
    if (prefix != "C'") {
        return number(text, prefix == "X'" ? 16 : 2, column);
    }
    const Bytes codes = character_codes(text, column);
    if (codes.empty() || codes.size() > 4) {
        throw SyntaxError{column, "a character term has 1 to 4 characters"};
    }
    Value value;
    for (const std::uint8_t code : codes) {
        value.number = value.number << 8 | code;
    }
    return value;
}

Expression parse_expression(Context& context, Scanner& scanner, bool allows_literals) {
    const std::size_t column = scanner.column();
    OperandParser parser{context, scanner, allows_literals};
    const Value value = parser.sum();
    return {value, parser.length(), column, scanner.since(column)};
}

std::int64_t in_range(Context& context, const Expression& expression, std::string_view what,
                      std::int64_t least, std::int64_t most) {
    const Value& value = expression.value;
    if (value.is_known && !value.section && value.number >= least && value.number <= most) {
        return value.number;
    }
    if (value.is_known) {
        context.pass.diagnostics.error(
            expression.column,
            fmt::format("{} must be {} to {}, but {} is {}", what, least, most,
                        quote(expression.text),
                        value.section ? "an address" : std::to_string(value.number)));
    }
    return least;
}

std::int64_t parse_number(Context& context, Scanner& scanner, std::string_view what,
                          std::int64_t least, std::int64_t most) {
    return in_range(context, parse_expression(context, scanner), what, least, most);
}

unsigned base_and_displacement(Context& context, const Expression& address,
                               std::optional<unsigned> base) {
    if (base) {
        return *base * base_reach + static_cast<unsigned>(in_range(
                                        context, address, "a displacement", 0, base_reach - 1));
    }
    const std::optional<std::uint16_t> half =
        address.value.is_known ? context.usings.resolve(address.value) : 0;
    if (!half) {
        context.pass.diagnostics.error(address.column,
                                       context.usings.explain(address.value, address.text));
    }
    return half.value_or(0);
}

unsigned parse_register(Context& context, Scanner& scanner) {
    return static_cast<unsigned>(parse_number(context, scanner, "a register or a mask", 0, 15));
}

} // namespace callsim::s360::bal
