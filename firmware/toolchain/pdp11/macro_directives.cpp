#include "callsim/toolchain/assembler/limits.hpp"
#include "callsim/toolchain/pdp11/expressions.hpp"
#include "callsim/toolchain/pdp11/operands.hpp"
#include "callsim/toolchain/pdp11/statement.hpp"
#include "callsim/toolchain/pdp11/syntax.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace callsim::pdp11::macro11 {
namespace {

using assembler::Body;
using assembler::FatalError;
using assembler::Macro;
using assembler::MacroArgument;

/// Replaces each name for which `text_of` gives a text. An apostrophe beside such a name only
/// separates it from its neighbour, and goes.
template <typename Lookup>
std::string substitute(std::string_view line, const Lookup& text_of) {
    Scanner scanner{line, comment_mark};
    std::string result;
    // A line that has grown too long is refused by its reader.
    while (!scanner.rest().empty() && result.size() <= assembler::limits::line_bytes) {
        const std::string_view gap = scanner.take_while(std::not_fn(is_name_character));
        const std::string_view name = scanner.take_while(is_name_character);
        if (const std::string* text = text_of(upper_case(name))) {
            result.append(gap, 0, gap.size() - (gap.ends_with('\'') ? 1 : 0)).append(*text);
            scanner.take(scanner.rest().starts_with('\'') ? 1 : 0);
        } else {
            result.append(gap).append(name);
        }
    }
    return result;
}

/// The lines up to the matching .ENDM or .ENDR, which are interchangeable.
std::shared_ptr<const Body> take_body(Context& context, Scanner& header, std::string_view macro) {
    header.expect_end();
    assembler::Pass& pass = context.pass;
    const assembler::Place start = pass.source.line().place;
    auto body = std::make_shared<Body>();
    for (int depth = 1; pass.take_next_line();) {
        const assembler::SourceLine& line = pass.source.line();
        Scanner scanner{line.text, comment_mark};
        const std::string name = take_operation(scanner);
        depth += name == ".MACRO" || name == ".REPT" || name == ".IRP" || name == ".IRPC" ? 1 : 0;
        depth -= name == ".ENDM" || name == ".ENDR" ? 1 : 0;
        if (depth > 0) {
            body->push_back(line);
            continue;
        }
        if (const std::size_t colon = scanner.since(1).rfind(':'); colon != std::string::npos) {
            body->emplace_back(line).text.resize(colon + 1);
        }
        const std::size_t column = scanner.column();
        if (const std::string ended = take_name(scanner);
            !ended.empty() && !macro.empty() && ended != macro) {
            throw FatalError{fmt::format("this ends macro {}, not {}", macro, ended), column};
        }
        return body;
    }
    pass.source.point_at(start);
    throw FatalError{macro.empty() ? "this repeat block has no .ENDR" : "this macro has no .ENDM",
                     context.operation_column};
}

/// An argument's text; \X stands for the digits of X's value.
std::string argument_text(Context& context, Scanner& scanner) {
    if (!scanner.accept('\\')) {
        return std::string{take_argument(scanner)};
    }
    std::array<char, 16> digits{};
    const Word value = word_of(parse_expression(context, scanner));
    char* end =
        std::to_chars(digits.begin(), digits.end(), value, static_cast<int>(context.radix)).ptr;
    return (assembler::is_letter(digits[0]) ? "0" : "") + std::string{digits.data(), end};
}

std::vector<MacroArgument> take_arguments(Context& context, Scanner& scanner, const Macro& macro) {
    std::vector<MacroArgument> arguments;
    for (bool has_more = !scanner.at_end(); has_more;
         has_more = scanner.accept(',') || !scanner.at_end()) {
        MacroArgument& argument = arguments.emplace_back();
        argument.column = scanner.column();
        Scanner ahead = scanner;
        const std::optional<std::size_t> parameter = macro.find_parameter(take_name(ahead));
        if (parameter && ahead.accept('=')) {
            argument.keyword = parameter;
            scanner = ahead;
        }
        argument.text = argument_text(context, scanner);
        context.pass.source.charge(1);
    }
    return arguments;
}

void define_macro(Context& context, Scanner& scanner) {
    context.pass.diagnostics.set_decisive(true);
    const std::string name = expect_symbol(scanner, "the macro's name");
    auto macro = std::make_shared<Macro>(name);
    for (scanner.accept(','); !scanner.at_end(); scanner.accept(',')) {
        const std::size_t column = scanner.column();
        const bool is_generated = scanner.accept('?');
        std::string parameter = expect_symbol(scanner, "a parameter's name");
        const std::string_view default_text = scanner.accept('=') ? take_argument(scanner) : "";
        macro->add_parameter({std::move(parameter), std::string{default_text}, is_generated},
                             column);
    }
    macro->body = take_body(context, scanner, name);
    context.macros[name] = std::move(macro);
}

void delete_macros(Context& context, Scanner& scanner) {
    do {
        context.macros.erase(expect_symbol(scanner, "the name of a macro"));
        scanner.accept(',');
    } while (!scanner.at_end());
}

void repeat(Context& context, Scanner& scanner) {
    context.pass.diagnostics.set_decisive(true);
    const std::size_t column = scanner.column();
    const std::int64_t count = parse_number(context, scanner).number;
    if (count < 0) {
        context.pass.diagnostics.warning(
            column, fmt::format("the count is negative, {}., so the block is left out; the "
                                "largest is 32767.",
                                count));
    }
    context.pass.source.expand(
        {.body = take_body(context, scanner, ""),
         .rounds = static_cast<std::size_t>(std::max<std::int64_t>(count, 0)),
         .condition_depth = context.pass.conditions.depth()});
}

std::vector<std::string> split_list(Context& context, std::string_view list, std::size_t column) {
    Scanner scanner{list, comment_mark};
    std::vector<std::string> items;
    try {
        for (MacroArgument& argument : take_arguments(context, scanner, Macro{""})) {
            items.push_back(std::move(argument.text));
        }
    } catch (const SyntaxError& error) {
        throw SyntaxError{column + error.column, error.what()};
    }
    return items;
}

template <bool by_character>
void repeat_over(Context& context, Scanner& scanner) {
    context.pass.diagnostics.set_decisive(true);
    const bool is_bracketed = scanner.accept('<');
    const std::string parameter = expect_symbol(scanner, "a parameter's name");
    if (is_bracketed) {
        scanner.expect('>');
    }
    scanner.accept(',');
    const std::size_t column = scanner.column();
    const std::string list = argument_text(context, scanner);
    std::vector<std::string> items;
    if (by_character) {
        for (const char character : list) {
            items.emplace_back(1, character);
        }
    } else {
        items = split_list(context, list, column);
    }
    const auto with_item = [parameter, items](std::string_view line, std::size_t round) {
        return substitute(line, [&](const std::string& name) {
            return name == parameter ? &items[round] : nullptr;
        });
    };
    context.pass.source.expand({.body = take_body(context, scanner, ""),
                                .rounds = items.size(),
                                .substitute = with_item,
                                .condition_depth = context.pass.conditions.depth()});
}

void exit_expansion(Context& context, Scanner& /*scanner*/) {
    const std::optional<std::size_t> depth = context.pass.source.leave_expansion();
    if (!depth) {
        throw SyntaxError{context.operation_column, ".MEXIT is outside any macro or repeat block"};
    }
    context.pass.conditions.unwind(*depth);
}

void reject_stray_end(Context& context, Scanner& /*scanner*/) {
    throw SyntaxError{context.operation_column, "no macro or repeat block is open here"};
}

std::size_t count_arguments(Context& context, Scanner& /*scanner*/) {
    const std::optional<std::size_t> count = context.pass.source.argument_count();
    if (!count) {
        throw SyntaxError{context.operation_column, ".NARG is outside any macro"};
    }
    return *count;
}

std::size_t count_characters(Context& /*context*/, Scanner& scanner) {
    return take_argument(scanner).size();
}

std::size_t addressing_mode(Context& context, Scanner& scanner) {
    // <(R0)+> is an operand in argument brackets, but <A+B>(R0) starts with an expression.
    Scanner ahead = scanner;
    if (scanner.peek() == '<' && (take_argument(ahead), ahead.at_end())) {
        scanner.take(1);
        const unsigned field = parse_operand(context, scanner).field;
        scanner.expect('>');
        return field;
    }
    return parse_operand(context, scanner).field;
}

template <std::size_t (*measure)(Context&, Scanner&)>
void assign_attribute(Context& context, Scanner& scanner) {
    context.pass.diagnostics.set_decisive(true);
    const std::size_t column = scanner.column();
    const std::string name = expect_symbol(scanner, "a symbol to take the result");
    scanner.accept(',');
    context.assign(name, {static_cast<std::int64_t>(measure(context, scanner))}, column);
}

constexpr Directive macro_table[] = {
    {".MACRO", define_macro},
    {".MDELETE", delete_macros},
    {".MCALL", call_system_macros},
    {".REPT", repeat},
    {".IRP", repeat_over<false>},
    {".IRPC", repeat_over<true>},
    {".MEXIT", exit_expansion},
    {".ENDM", reject_stray_end},
    {".ENDR", reject_stray_end},
    {".NARG", assign_attribute<count_arguments>},
    {".NCHR", assign_attribute<count_characters>},
    {".NTYPE", assign_attribute<addressing_mode>},
};

} // namespace

void call_macro(Context& context, Scanner& scanner, const std::shared_ptr<const Macro>& macro) {
    assembler::Pass& pass = context.pass;
    pass.diagnostics.set_decisive(true);
    const std::vector<MacroArgument> arguments = take_arguments(context, scanner, *macro);
    std::vector<std::string> texts =
        macro->bind(arguments, [&] { return fmt::format("{}$", context.next_generated_label++); });
    for (const std::string& text : texts) {
        pass.source.charge(text.size() + 1);
    }
    auto with_arguments = [macro, texts = std::move(texts)](std::string_view line, std::size_t) {
        return substitute(line, [&](const std::string& name) {
            const std::optional<std::size_t> index = macro->find_parameter(name);
            return index ? &texts[*index] : nullptr;
        });
    };
    const auto positional =
        std::ranges::count(arguments, std::optional<std::size_t>{}, &MacroArgument::keyword);
    pass.listing.show_value(pass.sections.address());
    pass.source.expand({.body = macro->body,
                        .substitute = std::move(with_arguments),
                        .argument_count = positional,
                        .condition_depth = pass.conditions.depth()});
}

std::span<const Directive> macro_directives() {
    return macro_table;
}

} // namespace callsim::pdp11::macro11
