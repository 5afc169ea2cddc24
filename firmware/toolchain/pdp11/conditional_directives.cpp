#include "callsim/toolchain/pdp11/expressions.hpp"
#include "callsim/toolchain/pdp11/mnemonics.hpp"
#include "callsim/toolchain/pdp11/statement.hpp"
#include "callsim/toolchain/pdp11/syntax.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <algorithm>

namespace callsim::pdp11::macro11 {
namespace {

using Part = assembler::Conditions::Part;

struct SignTest {
    std::string_view name;
    bool if_negative;
    bool if_zero;
    bool if_positive;
};

constexpr SignTest sign_tests[] = {
    {"EQ", false, true, false}, {"Z", false, true, false},  {"NE", true, false, true},
    {"NZ", true, false, true},  {"GT", false, false, true}, {"G", false, false, true},
    {"LT", true, false, false}, {"L", true, false, false},  {"GE", false, true, true},
    {"LE", true, true, false},
};

/// Symbols joined by & and !, from left to right. Only definitions above this line count.
bool test_defined(Context& context, Scanner& scanner, bool wanted) {
    const auto next = [&] {
        const std::string name = expect_symbol(scanner, "a symbol");
        const Mnemonic* mnemonic = find_mnemonic(name);
        return wanted == (context.pass.symbols.find(name) != nullptr ||
                          is_reserved_register(name) || context.macros.contains(name) ||
                          (mnemonic != nullptr && mnemonic->is_permanent));
    };
    bool outcome = next();
    while (scanner.peek() == '&' || scanner.peek() == '!') {
        const bool needs_both = scanner.take(1) == "&";
        const bool other = next();
        outcome = needs_both ? outcome && other : outcome || other;
    }
    return outcome;
}

bool test_identical(const Context& context, Scanner& scanner) {
    const std::string first{take_argument(scanner)};
    scanner.accept(',');
    const std::string second{take_argument(scanner)};
    return context.matches_case ? first == second : upper_case(first) == upper_case(second);
}

/// Nothing if the outcome hangs on a value that is unknown.
std::optional<bool> test(Context& context, Scanner& scanner, std::string_view name,
                         std::size_t column) {
    scanner.accept(',');
    if (name == "DF" || name == "NDF") {
        return test_defined(context, scanner, name == "DF");
    }
    if (name == "B" || name == "NB") {
        return std::ranges::all_of(take_argument(scanner), assembler::is_blank) == (name == "B");
    }
    if (name == "IDN" || name == "DIF") {
        return test_identical(context, scanner) == (name == "IDN");
    }
    const auto* sign = std::ranges::find(sign_tests, name, &SignTest::name);
    if (sign == std::end(sign_tests)) {
        throw SyntaxError{column, quote(name) + " is not a condition; there are EQ, NE, GT, GE, "
                                                "LT, LE, DF, NDF, B, NB, IDN and DIF"};
    }
    const Value value = parse_expression(context, scanner);
    if (!value.is_known) {
        return std::nullopt;
    }
    return value.number < 0    ? sign->if_negative
           : value.number == 0 ? sign->if_zero
                               : sign->if_positive;
}

std::optional<bool> parse_condition(Context& context, Scanner& scanner) {
    const std::size_t column = scanner.column();
    return test(context, scanner, expect_symbol(scanner, "a condition such as EQ or DF"), column);
}

/// Both .IF DF X and the older .IFDF X.
void open_conditional(Context& context, Scanner& scanner) {
    assembler::Pass& pass = context.pass;
    pass.diagnostics.set_decisive(true);
    pass.conditions.open(pass.source.line().place);
    Scanner operation{scanner.since(context.operation_column), comment_mark};
    const std::string joined = take_name(operation).substr(3);
    const std::optional<bool> outcome =
        joined.empty() ? parse_condition(context, scanner)
                       : test(context, scanner, joined, context.operation_column);
    if (outcome) {
        pass.conditions.decide(*outcome);
    }
}

void immediate_conditional(Context& context, Scanner& scanner) {
    context.pass.diagnostics.set_decisive(true);
    const bool is_met = parse_condition(context, scanner).value_or(false);
    context.pass.diagnostics.set_decisive(false);
    scanner.accept(',');
    if (is_met) {
        assemble_statement(context, scanner);
    } else {
        scanner.take(scanner.rest().size());
    }
}

template <Part part>
void enter_part(Context& context, Scanner& /*scanner*/) {
    context.pass.conditions.enter(part, context.operation_column);
}

void close_conditional(Context& context, Scanner& scanner) {
    context.pass.conditions.close(context.operation_column);
    // People repeat the condition here as a reminder.
    scanner.take(scanner.rest().size());
}

constexpr Directive conditional_table[] = {
    {".IF", open_conditional},           {".IFDF", open_conditional},
    {".IFNDF", open_conditional},        {".IFEQ", open_conditional},
    {".IFNE", open_conditional},         {".IFZ", open_conditional},
    {".IFNZ", open_conditional},         {".IFGT", open_conditional},
    {".IFG", open_conditional},          {".IFGE", open_conditional},
    {".IFLT", open_conditional},         {".IFL", open_conditional},
    {".IFLE", open_conditional},         {".IIF", immediate_conditional},
    {".IFT", enter_part<Part::if_true>}, {".IFF", enter_part<Part::if_false>},
    {".IFTF", enter_part<Part::always>}, {".ENDC", close_conditional},
};

} // namespace

void skip_statement(Context& context, Scanner& scanner) {
    const auto* directive =
        std::ranges::find(conditional_table, take_operation(scanner), &Directive::name);
    if (directive == std::end(conditional_table) || directive->handle == immediate_conditional) {
        return;
    }
    if (directive->handle == open_conditional) {
        context.pass.conditions.open(context.pass.source.line().place);
    } else {
        directive->handle(context, scanner);
    }
}

std::span<const Directive> conditional_directives() {
    return conditional_table;
}

} // namespace callsim::pdp11::macro11
