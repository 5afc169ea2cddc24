#include "callsim/toolchain/pdp11/statement.hpp"

#include "callsim/toolchain/pdp11/encoder.hpp"
#include "callsim/toolchain/pdp11/expressions.hpp"
#include "callsim/toolchain/pdp11/syntax.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::pdp11::macro11 {
namespace {

using assembler::SymbolKind;

const Directive* find_directive(std::string_view name) {
    static const auto table = [] {
        std::unordered_map<std::string_view, const Directive*> all;
        for (const auto group : {conditional_directives(), control_directives(), data_directives(),
                                 macro_directives()}) {
            for (const Directive& directive : group) {
                all.emplace(directive.name, &directive);
            }
        }
        return all;
    }();
    const auto found = table.find(name);
    return found == table.end() ? nullptr : found->second;
}

void define_label(Context& context, const std::string& name, std::size_t column) {
    assembler::Pass& pass = context.pass;
    if (is_local_label(name)) {
        pass.define(context.scoped(name), pass.sections.location(), SymbolKind::local_label,
                    column);
    } else if (assembler::is_digit(name[0]) || name == ".") {
        pass.diagnostics.set_decisive(true);
        throw SyntaxError{column, quote(name) + " cannot be a label; a local one is written 1$"};
    } else if (is_reserved_register(name)) {
        throw SyntaxError{column, name + " names a register, so it cannot be a label"};
    } else {
        context.end_local_block();
        pass.define(name, pass.sections.location(), SymbolKind::label, column);
    }
}

void set_location(Context& context, Scanner& scanner) {
    const std::size_t column = scanner.column();
    Value target = parse_number(context, scanner);
    target.number = word_of(target);
    if (target.is_known && !context.pass.sections.move_to(target)) {
        context.pass.diagnostics.error(column, "this address lies before the start of its section");
    }
    context.pass.listing.show_value(target.number);
}

/// The scanner is past the "=".
void assemble_assignment(Context& context, Scanner& scanner, const std::string& name) {
    context.pass.diagnostics.set_decisive(true);
    scanner.accept('=');
    scanner.accept(':');
    if (name == ".") {
        set_location(context, scanner);
    } else {
        context.assign(name, parse_expression(context, scanner), context.operation_column);
    }
}

/// A statement that starts with an unknown name is more likely a slip than a list of words.
void assemble_implicit_words(Context& context, Scanner& scanner, const std::string& name,
                             Scanner after_name) {
    const std::size_t column = context.operation_column;
    const bool is_symbol = !name.empty() && name != "." && !assembler::is_digit(name[0]);
    if (!is_symbol || find_value(context, name, column)) {
        assemble_words(context, scanner);
        return;
    }
    const std::string next = take_name(after_name);
    const bool lacks_colon = find_mnemonic(next) != nullptr || find_directive(next) != nullptr;
    context.pass.diagnostics.set_decisive(lacks_colon);
    context.pass.report_undefined(
        name, column,
        fmt::format("{} is not {}, a macro or a defined symbol{}", quote(name),
                    name[0] == '.' ? "a supported directive" : "an instruction",
                    lacks_colon ? "; a label ends with a colon" : ""));
    context.pass.reserve(2);
    scanner.take(scanner.rest().size());
}

/// Not so in CLC!CLV, or where the name is a symbol that DEC's assembler would have allowed.
bool starts_instruction(Context& context, const std::string& name, const Mnemonic& mnemonic,
                        Scanner& after_name) {
    const char next = after_name.peek();
    if (next == '!' || (mnemonic.format == Format::none && (next == '+' || next == ','))) {
        return false;
    }
    return mnemonic.is_permanent ||
           (after_name.at_end() && !context.pass.look_up(name, context.operation_column));
}

void assemble_operation(Context& context, Scanner& scanner) {
    Scanner start = scanner;
    const std::string name = take_name(scanner);
    if (!name.empty() && !assembler::is_digit(name[0]) && scanner.accept('=')) {
        assemble_assignment(context, scanner, name);
    } else if (const auto macro = context.macros.find(name); macro != context.macros.end()) {
        call_macro(context, scanner, macro->second);
    } else if (const Directive* directive = find_directive(name)) {
        directive->handle(context, scanner);
    } else if (const Mnemonic* mnemonic = find_mnemonic(name);
               mnemonic != nullptr && starts_instruction(context, name, *mnemonic, scanner)) {
        assemble_instruction(context, scanner, name, *mnemonic);
    } else {
        assemble_implicit_words(context, start, name, scanner);
        scanner = start;
    }
}

} // namespace

void assemble_line(Context& context, std::string_view text) {
    // A copy, since a statement may go on to read the lines after it.
    const std::string line = context.keeps_lower_case ? std::string{text} : upper_case(text);
    Scanner scanner{line, comment_mark};
    if (context.pass.conditions.is_active()) {
        assemble_statement(context, scanner);
    } else {
        skip_statement(context, scanner);
    }
}

void assemble_statement(Context& context, Scanner& scanner) {
    context.operation_column = scanner.column();
    while (const std::optional<std::string> label = take_label(scanner)) {
        define_label(context, *label, context.operation_column);
        context.operation_column = scanner.column();
    }
    if (!scanner.at_end()) {
        assemble_operation(context, scanner);
        scanner.expect_end();
    }
}

} // namespace callsim::pdp11::macro11
