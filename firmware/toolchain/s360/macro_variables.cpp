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

class MacroParser : public TermParser {
public:
    MacroParser(Context& context, const Scope& scope, Scanner& scanner)
        : TermParser{context, scanner, macro_operators}, scope_{scope} {}

    std::int64_t disjunction() {
        std::int64_t value = conjunction();
        while (accept_word("OR")) {
            value = conjunction() != 0 || value != 0 ? 1 : 0;
        }
        return value;
    }

    std::string concatenation() {
        std::string text;
        do {
            text += accept_prefix('T') ? type_attribute() : quoted();
            limit_length(text);
        } while (scanner_.accept('.'));
        return text;
    }

    /// After the ampersand.
    std::string variable() {
        const std::size_t column = scanner_.column();
        const std::string name = take_symbol(scanner_, "a name after \"&\"");
        if (name == "SYSLIST") {
            scanner_.expect('(');
            return subscripted(item_of(scope_.positional, expression().number),
                               scanner_.accept(','), true);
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

    std::int64_t conjunction() {
        std::int64_t value = negation();
        while (accept_word("AND")) {
            value = negation() != 0 && value != 0 ? 1 : 0;
        }
        return value;
    }

    std::int64_t negation() { return accept_word("NOT") ? (relation() == 0 ? 1 : 0) : relation(); }

    std::optional<unsigned> accept_relation() {
        const auto* found = std::ranges::find_if(
            relations, [this](const auto& one) { return accept_word(one.first); });
        return found == relations.end() ? std::nullopt : std::optional{found->second};
    }

    static std::int64_t holds(unsigned relation, std::strong_ordering order) {
        return relation >> (std::is_lt(order) ? 2 : std::is_eq(order) ? 1 : 0) & 1;
    }

    std::int64_t relation() {
        if (scanner_.peek() != '\'' && upper_case(scanner_.rest().substr(0, 2)) != "T'") {
            const std::int64_t left = expression().number;
            const std::optional<unsigned> wanted = accept_relation();
            return wanted ? holds(*wanted, left <=> expression().number) : left;
        }
        const std::string left = concatenation();
        const std::optional<unsigned> wanted = accept_relation();
        if (!wanted) {
            scanner_.fail_expecting("EQ, NE, LT, LE, GT or GE");
        }
        const std::string right = concatenation();
        return holds(*wanted, left.size() != right.size()
                                  ? left.size() <=> right.size()
                                  : character_codes(left, 1) <=> character_codes(right, 1));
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
            text = text.substr(start, std::max<std::int64_t>(expression().number, 0));
            scanner_.expect(')');
        }
        return text;
    }

    std::string attribute_subject() {
        return scanner_.accept('&') ? variable() : take_symbol(scanner_, "a name");
    }

    /// O for an omitted operand, N for a number, and U for all else.
    std::string type_attribute() {
        const std::string text = attribute_subject();
        return text.empty() ? "O" : std::ranges::all_of(text, assembler::is_digit) ? "N" : "U";
    }

    Value number_of_items() {
        if (upper_case(scanner_.rest()).starts_with("&SYSLIST") &&
            !scanner_.rest().substr(8).starts_with('(')) {
            scanner_.take(8);
            return {std::max<std::int64_t>(std::ssize(scope_.positional) - 1, 0)};
        }
        return {std::ssize(sublist_of(attribute_subject()))};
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
            const std::int64_t value = disjunction();
            scanner_.expect(')');
            return {value};
        }
        if (accept_prefix('N')) {
            return number_of_items();
        }
        if (accept_prefix('K')) {
            return {std::ssize(attribute_subject())};
        }
        if (accept_prefix('L')) {
            return context_.length_of(upper_case(attribute_subject()), column);
        }
        const std::optional<Value> value = self_defining_term();
        return value ? *value : number_in(attribute_subject(), column);
    }

    const Scope& scope_;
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
    return MacroParser{context, scope, scanner}.disjunction();
}

std::string evaluate_string(Context& context, const Scope& scope, Scanner& scanner) {
    return MacroParser{context, scope, scanner}.concatenation();
}

} // namespace callsim::s360::bal
