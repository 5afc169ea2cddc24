#include "callsim/toolchain/pdp11/expressions.hpp"
#include "callsim/toolchain/pdp11/syntax.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::pdp11::macro11 {
namespace {

using assembler::FatalError;
using assembler::Sections;

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

void ignore_rest(Context& /*context*/, Scanner& scanner) {
    scanner.take(scanner.rest().size());
}

void enter_section(Context& context, assembler::SectionId section) {
    context.pass.sections.select(section);
    context.end_local_block();
}

void absolute_section(Context& context, Scanner& /*scanner*/) {
    enter_section(context, Sections::absolute);
}

/// Of the attributes, only ABS means anything in a program of one module.
void program_section(Context& context, Scanner& scanner) {
    const std::string name = take_name(scanner);
    bool is_absolute = false;
    while (!scanner.at_end()) {
        scanner.accept(',');
        const std::size_t column = scanner.column();
        const std::string attribute = expect_symbol(scanner, "a section attribute");
        if (!is_one_of(attribute, {"ABS", "REL", "RO", "RW", "I", "D", "GBL", "LCL", "CON", "OVR",
                                   "SAV", "NOSAV"})) {
            throw SyntaxError{column, quote(attribute) + " is not a section attribute"};
        }
        is_absolute = is_absolute || attribute == "ABS";
    }
    enter_section(context, is_absolute && name.empty()
                               ? Sections::absolute
                               : context.pass.sections.named(name, is_absolute));
}

void save_section(Context& context, Scanner& /*scanner*/) {
    context.saved_sections.push_back(context.pass.sections.current());
}

void restore_section(Context& context, Scanner& /*scanner*/) {
    if (context.saved_sections.empty()) {
        throw SyntaxError{context.operation_column, ".RESTORE has no .SAVE before it"};
    }
    enter_section(context, context.saved_sections.back());
    context.saved_sections.pop_back();
}

void set_option(Context& context, const std::string& option, bool is_on, std::size_t column) {
    if (option == "AMA") {
        context.prefers_absolute = is_on;
    } else if (option == "LC") {
        context.keeps_lower_case = is_on;
    } else if (option == "LCM") {
        context.matches_case = is_on;
    } else if (option == "LSB") {
        context.local_block += is_on ? 1 : 0;
        context.holds_local_block = is_on;
    } else if (option == "ABS" && is_on) {
        enter_section(context, Sections::absolute);
    } else if (!is_one_of(option, {"ABS", "CRF", "DBG", "FPT", "GBL", "MCL", "REG"}) &&
               option != (is_on ? "PNC" : "CDR")) {
        throw SyntaxError{column, fmt::format("{} the option {} is not supported",
                                              is_on ? "enabling" : "disabling", quote(option))};
    }
}

template <bool is_on>
void set_options(Context& context, Scanner& scanner) {
    do {
        const std::size_t column = scanner.column();
        set_option(context, expect_symbol(scanner, "an option such as AMA"), is_on, column);
        scanner.accept(',');
    } while (!scanner.at_end());
}

template <int step>
void control_listing(Context& context, Scanner& scanner) {
    context.pass.listing.change_level(scanner.at_end() ? step : 0);
    ignore_rest(context, scanner);
}

void set_radix(Context& context, Scanner& scanner) {
    context.pass.diagnostics.set_decisive(true);
    const std::size_t column = scanner.column();
    context.radix = 10;
    const Value radix = scanner.at_end() ? Value{8} : parse_number(context, scanner);
    if (radix.number >= 2 && radix.number <= 16) {
        context.radix = word_of(radix);
    } else if (radix.is_known) {
        throw SyntaxError{column, "the radix must be from 2 to 16"};
    }
}

void end_program(Context& context, Scanner& scanner) {
    context.pass.source.stop();
    context.pass.conditions.unwind(0);
    if (!scanner.at_end()) {
        const std::size_t column = scanner.column();
        const Word entry = word_of(parse_number(context, scanner));
        if (entry % 2 != 0) {
            context.pass.diagnostics.last_resort(
                column, fmt::format("a program cannot start at the odd address {:o}", entry));
        }
        context.pass.image.entry = entry;
    }
}

void include_file(Context& context, Scanner& scanner) {
    context.pass.diagnostics.set_decisive(true);
    const std::size_t column = scanner.column();
    std::filesystem::path path = take_delimited(scanner);
    if (!path.has_extension() && !context.pass.source.can_include(path)) {
        path += context.pass.source.can_include(path.string() + ".MAC") ? ".MAC" : ".mac";
    }
    context.pass.source.include(path, column);
}

void skip_remark(Context& context, Scanner& scanner) {
    if (scanner.peek() == '\0') {
        scanner.fail_expecting("a character to delimit the remark");
    }
    const assembler::Place start = context.pass.source.line().place;
    const std::string_view delimiter = scanner.take(1);
    std::string_view text = scanner.take(scanner.rest().size());
    while (text.find(delimiter) == std::string_view::npos) {
        if (!context.pass.take_next_line()) {
            context.pass.source.point_at(start);
            throw FatalError{"this .REM has no closing " + quote(delimiter),
                             context.operation_column};
        }
        text = context.pass.source.line().text;
    }
}

/// The statement as written, after the value of its expression if it starts with one.
std::string message_of(Context& context, Scanner& scanner) {
    std::string value;
    Scanner ahead = scanner;
    const std::string name = take_name(ahead);
    const bool is_prose = !name.empty() && assembler::is_letter(name[0]) &&
                          !context.pass.look_up(name, scanner.column());
    const bool starts_value = !name.empty() || scanner.peek() == '<';
    if (starts_value && !is_prose) {
        value = fmt::format(" (value {:o})", word_of(parse_expression(context, scanner)));
    }
    ignore_rest(context, scanner);
    const std::string_view text = scanner.since(context.operation_column);
    return std::string{text.substr(0, text.find_last_not_of(" \t") + 1)} + value;
}

void report_error(Context& context, Scanner& scanner) {
    context.pass.diagnostics.error(context.operation_column, message_of(context, scanner));
}

void report_note(Context& context, Scanner& scanner) {
    if (scanner.peek() == '#') {
        scanner.fail("RT-11's .PRINT is a system macro; ask for it with .MCALL .PRINT");
    }
    context.pass.diagnostics.warning(context.operation_column, message_of(context, scanner),
                                     "note");
}

constexpr Directive control_table[] = {
    {".ASECT", absolute_section},
    {".PSECT", program_section},
    {".CSECT", program_section},
    {".SAVE", save_section},
    {".RESTORE", restore_section},
    {".ENABL", set_options<true>},
    {".ENABLE", set_options<true>},
    {".DSABL", set_options<false>},
    {".DSABLE", set_options<false>},
    {".LIST", control_listing<+1>},
    {".NLIST", control_listing<-1>},
    {".RADIX", set_radix},
    {".END", end_program},
    {".INCLUDE", include_file},
    {".REM", skip_remark},
    {".ERROR", report_error},
    {".PRINT", report_note},
    // These speak to a linker, a printer or a tape reader.
    {".TITLE", ignore_rest},
    {".SBTTL", ignore_rest},
    {".IDENT", ignore_rest},
    {".PAGE", ignore_rest},
    {".GLOBL", ignore_rest},
    {".CROSS", ignore_rest},
    {".NOCROSS", ignore_rest},
    {".EOT", ignore_rest},
};

} // namespace

std::span<const Directive> control_directives() {
    return control_table;
}

} // namespace callsim::pdp11::macro11
