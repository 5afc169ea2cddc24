#include "callsim/toolchain/s360/macro_variables.hpp"

#include "callsim/toolchain/assembler/limits.hpp"
#include "callsim/toolchain/s360/constants.hpp"
#include "callsim/toolchain/s360/expressions.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::s360::bal {
namespace {

using assembler::Arithmetic;

constexpr std::array<assembler::BinaryOperator, 4> macro_operators{{{"+", Arithmetic::add, 0},
                                                                    {"-", Arithmetic::subtract, 0},
                                                                    {"*", Arithmetic::multiply, 1},
                                                                    {"/", Arithmetic::divide, 1}}};

/// Each holds for some of: less, equal, greater.
constexpr std::array<std::pair<std::string_view, unsigned>, 6> relations{
    {{"LT", 4}, {"LE", 6}, {"EQ", 2}, {"NE", 5}, {"GE", 3}, {"GT", 1}}};

void limit_length(const std::string& text) {
    if (text.size() > assembler::limits::line_bytes) {
        throw assembler::FatalError{
            fmt::format("substitution makes a text longer than the limit of {} bytes",
                        assembler::limits::line_bytes)};
    }
}

std::string item_of(const std::vector<std::string>& items, std::int64_t index) {
    return index >= 0 && index < std::ssize(items) ? items[index] : std::string{};
}

/// AND, OR, XOR and NOT work on the bits of a number, and on the truth of a condition.
struct Outcome {
    std::int64_t number;
    bool holds = number != 0;
};

class MacroParser : public TermParser {
public:
    MacroParser(Context& context, const Scope& scope, Scanner& scanner)
        : TermParser{context, scanner, macro_operators}, scope_{scope} {}

    Outcome logical() {
        Outcome left = disjunction();
        while (accept_word("XOR")) {
            const Outcome right = disjunction();
            left = {left.number ^ right.number, left.holds != right.holds};
        }
        return left;
    }

    std::string concatenation() {
        std::string text;
        do {
            text += accept_prefix('T') ? std::string{type_attribute()} : repeated_string();
            limit_length(text);
        } while (scanner_.accept('.') || scanner_.rest().starts_with('\''));
        return text;
    }

    /// After the ampersand.
    std::string variable(bool keeps_sign = false) {
        const std::size_t column = scanner_.column();
        const std::string name = take_symbol(scanner_, "a name after \"&\"");
        if (name == "SYSLIST") {
            scanner_.expect('(');
            const std::string operand = item_of(scope_.positional, expression().number);
            return subscripted(operand, scanner_.accept(','), true);
        }
        const auto found = scope_.variables.find(name);
        if (found == scope_.variables.end()) {
            throw SyntaxError{
                column,
                fmt::format("&{} is not a parameter or a SET symbol; one ampersand is written &&",
                            name)};
        }
        const Variable& known = *found->second;
        std::int64_t index = 0;
        if (known.is_array) {
            scanner_.expect('(');
            index = expression().number;
            scanner_.expect(')');
        }
        const std::string text =
            known.values.contains(index) ? known.values.at(index) : known.initial;
        if (known.is_number && !keeps_sign && text.starts_with('-')) {
            return text.substr(1);
        }
        const bool has_subscript =
            known.is_parameter && scanner_.rest().starts_with('(') && scanner_.accept('(');
        return subscripted(text, has_subscript, has_subscript);
    }

private:
    std::string subscripted(std::string text, bool has_subscript, bool is_open) {
        for (; has_subscript; has_subscript = scanner_.accept(',')) {
            text = item_of(sublist_of(text), expression().number - 1);
        }
        if (is_open) {
            scanner_.expect(')');
        }
        context_.pass.source.charge(text.size());
        return text;
    }

    bool accept_word(std::string_view word) {
        scanner_.column();
        const bool is_there = upper_case(Scanner{scanner_}.take_while(continues_symbol)) == word;
        scanner_.take(is_there ? word.size() : 0);
        return is_there;
    }

    Outcome disjunction() {
        Outcome left = conjunction();
        while (accept_word("OR")) {
            const Outcome right = conjunction();
            left = {left.number | right.number, left.holds || right.holds};
        }
        return left;
    }

    Outcome conjunction() {
        Outcome left = negation();
        while (accept_word("AND")) {
            const Outcome right = negation();
            left = {left.number & right.number, left.holds && right.holds};
        }
        return left;
    }

    Outcome negation() {
        const bool is_negated = accept_word("NOT");
        const Outcome operand = relation();
        return is_negated ? Outcome{~operand.number, !operand.holds} : operand;
    }

    std::int64_t shifted() {
        auto value = static_cast<std::int32_t>(expression().number);
        const auto count = [this] { return expression().number & 63; };
        for (std::uint64_t bits = static_cast<std::uint32_t>(value);;
             bits = static_cast<std::uint32_t>(value)) {
            if (accept_word("SLL")) {
                value = static_cast<std::int32_t>(bits << count());
            } else if (accept_word("SRL")) {
                value = static_cast<std::int32_t>(bits >> count());
            } else if (accept_word("SLA")) {
                value =
                    static_cast<std::int32_t>((bits << count() & INT32_MAX) | (bits & 0x8000'0000));
            } else if (accept_word("SRA")) {
                value = static_cast<std::int32_t>(std::int64_t{value} >> count());
            } else {
                return value;
            }
        }
    }

    std::optional<unsigned> accept_relation() {
        const auto* found = std::ranges::find_if(
            relations, [this](const auto& one) { return accept_word(one.first); });
        return found == relations.end() ? std::nullopt : std::optional{found->second};
    }

    static std::int64_t holds(unsigned relation, std::strong_ordering order) {
        return relation >> (std::is_lt(order) ? 2 : std::is_eq(order) ? 1 : 0) & 1;
    }

    Outcome relation() {
        if (scanner_.peek() != '\'' && upper_case(scanner_.rest().substr(0, 2)) != "T'") {
            const std::size_t start = scanner_.column();
            const std::int64_t left = shifted();
            if (const std::optional<unsigned> wanted = accept_relation()) {
                return {holds(*wanted, left <=> shifted())};
            }
            return bracket_start_ == start && bracket_end_ == scanner_.column() ? bracket_
                                                                                : Outcome{left};
        }
        const std::string left = concatenation();
        const std::optional<unsigned> wanted = accept_relation();
        if (!wanted) {
            scanner_.fail_expecting("EQ, NE, LT, LE, GT or GE");
        }
        const std::string right = concatenation();
        return {holds(*wanted, left.size() != right.size()
                                   ? left.size() <=> right.size()
                                   : character_codes(left, 1) <=> character_codes(right, 1))};
    }

    std::string repeated_string() {
        const std::int64_t copies = scanner_.peek() == '(' ? term().number : 1;
        const std::string one = quoted();
        std::string text;
        for (std::int64_t copy = 0; copy < copies && !one.empty(); ++copy) {
            limit_length(text += one);
        }
        return text;
    }

    std::string quoted() {
        std::string written{take_quoted(scanner_)};
        for (std::size_t at = 0; (at = written.find("''", at)) != std::string::npos; ++at) {
            written.erase(at, 1);
        }
        std::string text = substitute(context_, scope_, written, true);
        if (scanner_.rest().starts_with('(') && scanner_.accept('(')) {
            const std::int64_t start =
                std::clamp<std::int64_t>(expression().number - 1, 0, std::ssize(text));
            scanner_.expect(',');
            text = text.substr(start, scanner_.accept('*')
                                          ? text.size()
                                          : std::max<std::int64_t>(expression().number, 0));
            scanner_.expect(')');
        }
        return text;
    }

    std::string attribute_subject(bool keeps_sign = false) {
        return scanner_.accept('&') ? variable(keeps_sign) : take_symbol(scanner_, "a name");
    }

    /// A sublist has the attributes of its first entry, and an expression those of its first term.
    std::string first_term_of_subject() {
        const std::string entry = upper_case(item_of(sublist_of(attribute_subject()), 0));
        Scanner inner{entry, '\0'};
        const std::string_view name =
            starts_symbol(inner.peek()) ? inner.take_while(continues_symbol) : "";
        return name.empty() || inner.peek() == '\'' ? entry : std::string{name};
    }

    char type_attribute() {
        const std::string text = first_term_of_subject();
        if (text.starts_with('=')) {
            Scanner literal{std::string_view{text}.substr(1), '\0'};
            return Constant{context_, literal, true}.type_attribute();
        }
        const bool is_number =
            std::ranges::all_of(text, assembler::is_digit) ||
            (text.size() > 3 && text[1] == '\'' && text.find('\'', 2) == text.size() - 1 &&
             text.find_first_of("XBC") == 0);
        return text.empty() ? 'O' : is_number ? 'N' : context_.type_of(text);
    }

    /// The digits or bits before the point.
    Value integer_attribute(std::size_t column) {
        const std::string name = first_term_of_subject();
        const std::int64_t length = context_.length_of(name, column).number;
        const char type = context_.type_of(name);
        const std::int64_t places = type == 'P'                                 ? 2 * length - 1
                                    : type == 'Z'                               ? length
                                    : type == 'D' || type == 'E' || type == 'K' ? 2 * length - 2
                                                                                : 8 * length - 1;
        return {places - context_.scale_of(name)};
    }

    Value number_of_items() {
        Scanner ahead = scanner_;
        const std::string name =
            ahead.accept('&') ? upper_case(ahead.take_while(continues_symbol)) : "";
        const auto found = scope_.variables.find(name);
        const bool is_array = found != scope_.variables.end() && found->second->is_array;
        if ((is_array || name == "SYSLIST") && !ahead.rest().starts_with('(')) {
            scanner_ = ahead;
            return {!is_array ? std::max<std::int64_t>(std::ssize(scope_.positional) - 1, 0)
                    : found->second->values.empty() ? 0
                                                    : found->second->values.rbegin()->first};
        }
        const std::string text = attribute_subject();
        return {text == "()" ? 1 : std::ssize(sublist_of(text))};
    }

    Value number_in(const std::string& text, std::size_t column) {
        Scanner inner{text, '\0'};
        try {
            const Value value = text.empty() ? Value{} : parse_expression(context_, inner).value;
            expect_operands_end(inner);
            return value;
        } catch (const SyntaxError&) {
            throw SyntaxError{column, quote(text) + " is not a number"};
        }
    }

    Value parse_term() override {
        const std::size_t column = scanner_.column();
        if (scanner_.accept('-')) {
            return {-term().number};
        }
        if (scanner_.accept('+')) {
            return term();
        }
        if (scanner_.accept('(')) {
            bracket_ = logical();
            scanner_.expect(')');
            bracket_start_ = column;
            bracket_end_ = Scanner{scanner_}.column();
            return {bracket_.number};
        }
        if (accept_prefix('D')) {
            return {context_.pass.symbols.find(first_term_of_subject()) != nullptr ? 1 : 0};
        }
        if (accept_prefix('S')) {
            return {context_.scale_of(first_term_of_subject())};
        }
        if (accept_prefix('I')) {
            return integer_attribute(column);
        }
        if (accept_prefix('N')) {
            return number_of_items();
        }
        if (accept_prefix('K')) {
            return {std::ssize(attribute_subject())};
        }
        if (accept_prefix('L')) {
            return context_.length_of(first_term_of_subject(), column);
        }
        const std::optional<Value> value = self_defining_term();
        return value ? *value : number_in(attribute_subject(true), column);
    }

    const Scope& scope_;
    /// The latest expression in brackets, and its columns.
    Outcome bracket_{0};
    std::size_t bracket_start_ = 0;
    std::size_t bracket_end_ = 0;
};

} // namespace

void Scope::add_parameter(const std::string& name, std::string text) {
    variables[name] =
        std::make_shared<Variable>(Variable{.initial = std::move(text), .is_parameter = true});
}

std::string substitute(Context& context, const Scope& scope, std::string_view text,
                       bool is_strict) {
    Scanner scanner{text, '\0'};
    std::string result;
    while (!scanner.rest().empty()) {
        result += scanner.take_while([](char c) { return c != '&'; });
        Scanner ahead = scanner;
        ahead.take(1);
        const std::string name = upper_case(ahead.take_while(continues_symbol));
        if (name.empty() || !(is_strict || scope.variables.contains(name))) {
            result += scanner.take(scanner.rest().starts_with("&&") ? 2 : 1);
            continue;
        }
        scanner.take(1);
        result += MacroParser{context, scope, scanner}.variable();
        scanner.take(scanner.rest().starts_with('.') ? 1 : 0);
        limit_length(result);
    }
    return result;
}

std::int64_t evaluate_number(Context& context, const Scope& scope, Scanner& scanner) {
    return MacroParser{context, scope, scanner}.logical().number;
}

bool evaluate_condition(Context& context, const Scope& scope, Scanner& scanner) {
    return MacroParser{context, scope, scanner}.logical().holds;
}

std::string evaluate_string(Context& context, const Scope& scope, Scanner& scanner) {
    return MacroParser{context, scope, scanner}.concatenation();
}

} // namespace callsim::s360::bal
