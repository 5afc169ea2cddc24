#include "callsim/toolchain/pdp11/expressions.hpp"

#include "callsim/toolchain/assembler/expression.hpp"
#include "callsim/toolchain/pdp11/mnemonics.hpp"
#include "callsim/toolchain/pdp11/syntax.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace callsim::pdp11::macro11 {
namespace {

using assembler::Arithmetic;

constexpr assembler::BinaryOperator binary_operators[] = {
    {"+", Arithmetic::add, 0},    {"-", Arithmetic::subtract, 0}, {"*", Arithmetic::multiply, 0},
    {"/", Arithmetic::divide, 0}, {"&", Arithmetic::bit_and, 0},  {"!", Arithmetic::bit_or, 0},
};

class Parser final : public assembler::ExpressionParser {
public:
    Parser(Context& context, Scanner& scanner)
        : ExpressionParser{scanner, context.pass.diagnostics, binary_operators, 16},
          context_{context}, radix_{context.radix} {}

private:
    Value parse_term() override {
        const std::size_t column = scanner_.column();
        if (is_name_character(scanner_.peek())) {
            return named(take_name(scanner_), column);
        }
        if (scanner_.accept('<')) {
            const Value value = expression();
            scanner_.expect('>');
            return value;
        }
        if (scanner_.accept('+')) {
            return term();
        }
        if (scanner_.accept('-')) {
            Value value = term();
            value.number = -value.number;
            return value;
        }
        if (scanner_.accept('%')) {
            Value value = term();
            value.is_register = true;
            return value;
        }
        if (scanner_.accept('^')) {
            return circumflex(column);
        }
        if (scanner_.peek() == '\'' || scanner_.peek() == '"') {
            return characters(column);
        }
        if (scanner_.peek() == '(') {
            fail_at_parenthesis();
        }
        scanner_.fail_expecting("a value");
    }

    Value named(const std::string& name, std::size_t column) {
        if (name == ".") {
            return context_.pass.sections.location();
        }
        const bool is_local = is_local_label(name);
        if (assembler::is_digit(name[0]) && !is_local) {
            return literal(name, column);
        }
        const std::string key = is_local ? context_.scoped(name) : name;
        if (const std::optional<Value> value = find_value(context_, key, column)) {
            return *value;
        }
        if (context_.pass.is_first()) {
            return assembler::unknown_value;
        }
        if (const std::optional<Value> value = truncated(name, column)) {
            return *value;
        }
        context_.pass.report_undefined(
            key, column,
            quote(name) + " is not defined" +
                (is_local ? " here; a local label is known only between two ordinary labels" : ""));
        return assembler::unknown_value;
    }

    /// DEC's assembler read six characters of a name, and its programs say $MSGTYPE for $MSGTY.
    std::optional<Value> truncated(const std::string& name, std::size_t column) {
        const std::string head = name.substr(0, 6);
        const std::optional<Value> value = context_.pass.look_up(head, column);
        if (value) {
            context_.pass.diagnostics.warning(
                column, fmt::format("{} is not defined, and is taken for {}, as in DEC's assembler",
                                    quote(name), quote(head)));
        }
        return value;
    }

    [[nodiscard]] Value literal(std::string_view text, std::size_t column) const {
        if (text.ends_with('.')) {
            return number(text.substr(0, text.size() - 1), 10, column);
        }
        if (radix_ == 8 && std::ranges::all_of(text, assembler::is_digit) &&
            text.find_first_of("89") != std::string_view::npos) {
            throw SyntaxError{column, fmt::format("{} is not octal; a decimal number is written {}",
                                                  quote(text), quote(std::string{text} + "."))};
        }
        if (text.starts_with("0X")) {
            throw SyntaxError{column, "a hexadecimal number is written " +
                                          quote("^X" + std::string{text.substr(2)})};
        }
        return number(text, radix_, column);
    }

    Value characters(std::size_t column) {
        const std::string_view mark = scanner_.take(1);
        const std::size_t count = mark == "'" ? 1 : 2;
        const std::string_view text = scanner_.take(count);
        if (text.size() < count || scanner_.rest().starts_with(mark)) {
            throw SyntaxError{column, "one character is written 'A and two are written \"AB, "
                                      "with no closing quote"};
        }
        const auto byte = [&](std::size_t i) { return static_cast<std::uint8_t>(text[i]); };
        return {byte(0) | (count == 2 ? byte(1) << 8 : 0)};
    }

    Value circumflex(std::size_t column) {
        const std::string letter = upper_case(scanner_.take(1));
        if (letter == "C") {
            Value value = term();
            value.number = ~value.number;
            return value;
        }
        if (letter == "R") {
            std::vector<unsigned> codes;
            for (const char character : scanner_.take_while(is_name_character)) {
                codes.push_back(radix50_code(character, column));
            }
            codes.resize(3);
            return {pack_radix50(codes).front()};
        }
        for (const auto& [name, radix] : {std::pair{"B", 2U}, {"O", 8U}, {"D", 10U}, {"X", 16U}}) {
            if (letter == name) {
                return in_radix(radix, column);
            }
        }
        throw SyntaxError{column, quote("^" + letter) +
                                      " is not supported; there are ^B, ^C, ^D, ^O, ^R and ^X"};
    }

    Value in_radix(unsigned radix, std::size_t column) {
        if (radix == 16 && is_name_character(scanner_.peek())) {
            return number(take_name(scanner_), radix, column);
        }
        const unsigned outer = std::exchange(radix_, radix);
        const Value value = term();
        radix_ = outer;
        return value;
    }

    [[noreturn]] void fail_at_parenthesis() {
        Scanner ahead = scanner_;
        ahead.take(1);
        const std::string name = take_name(ahead);
        ahead.accept('+');
        ahead.column();
        const std::string_view count = ahead.take_while([](char c) { return c != ')'; });
        if (name == "MARK" && ahead.accept(')')) {
            scanner_.fail(fmt::format(
                R"~("#(MARK {0})" is not MACRO-11; the instruction as a value is written "#MARK+{0}")~",
                count));
        }
        scanner_.fail(
            "parentheses go round a register only; an expression is grouped with < and >");
    }

    Context& context_;
    unsigned radix_;
};

} // namespace

Value parse_expression(Context& context, Scanner& scanner) {
    return Parser{context, scanner}.expression();
}

Value parse_number(Context& context, Scanner& scanner) {
    const std::size_t column = scanner.column();
    const Value value = parse_expression(context, scanner);
    if (value.is_register) {
        context.pass.diagnostics.error(column, "expected a number or an address, not a register");
        return assembler::unknown_value;
    }
    return value;
}

Word parse_bounded(Context& context, Scanner& scanner, int lowest, int highest,
                   std::string_view what) {
    const std::size_t column = scanner.column();
    const Value value = parse_number(context, scanner);
    if (value.number < lowest || value.number > highest) {
        context.pass.diagnostics.error(column,
                                       fmt::format("{} must be from {:o} to {:o}, not {:o} (octal)",
                                                   what, lowest, highest, value.number));
        return 0;
    }
    return word_of(value);
}

std::optional<Value> find_value(Context& context, const std::string& name, std::size_t column) {
    if (const std::optional<Value> value = context.pass.look_up(name, column)) {
        return value;
    }
    if (const std::optional<unsigned> number = find_register(name)) {
        return Value{.number = *number, .is_register = true};
    }
    const Mnemonic* mnemonic = find_mnemonic(name);
    if (mnemonic != nullptr && mnemonic->is_permanent) {
        return Value{mnemonic->opcode};
    }
    return std::nullopt;
}

} // namespace callsim::pdp11::macro11
