#include "callsim/toolchain/samson/assembler.hpp"

#include "callsim/toolchain/samson/context.hpp"
#include "callsim/toolchain/samson/needs.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace callsim::samson {
namespace sam {
namespace {

void define_label(Context& context, const std::string& name) {
    if (!context.is_in_routine) {
        const std::uint64_t address = context.pass.sections.address();
        context.pass.reserve(whole_lines(address) - address);
    }
    context.define(name, context.pass.sections.location(), SymbolKind::label, context.column);
}

[[noreturn]] void refuse_operation(const Context& context, const std::string& name) {
    const bool is_mixed = std::ranges::any_of(name, assembler::is_letter) &&
                          std::ranges::any_of(name, [](char c) { return (c & 0x80) != 0; });
    throw SyntaxError{context.column,
                      fmt::format("{} is not {}{}", quote(name),
                                  name.starts_with('.') ? "a directive" : "an instruction",
                                  is_mixed ? "; it mixes Latin and Cyrillic letters" : "")};
}

void assemble_line(Context& context, Scanner scanner) {
    context.names_outer_cell = false;
    while (!scanner.at_end()) {
        context.column = scanner.column();
        const std::string name = expect_name(scanner, "a label, an instruction or a directive");
        if (scanner.accept(':')) {
            define_label(context, name);
            continue;
        }
        if (scanner.accept('=')) {
            context.pass.diagnostics.set_decisive(true);
            context.define(name, context.parse_expression(scanner), SymbolKind::variable,
                           context.column);
        } else if (!assemble_directive(context, scanner, name) &&
                   !assemble_instruction(context, scanner, name)) {
            refuse_operation(context, name);
        }
        scanner.expect_end();
    }
}

/// Texts that were written as operands follow the data, and the heap follows them.
void finish_data(Context& context) {
    assembler::Pass& pass = context.pass;
    pass.sections.select(context.data_section);
    for (std::size_t index = 0; index < context.literals.size(); ++index) {
        const auto& [text, place] = context.literals[index];
        pass.source.point_at(place);
        pass.listing.add_line({quote(text), place, std::nullopt, true});
        context.remember(literal_key(index), pass.sections.location());
        context.emit(text + '\0');
    }
    pass.reserve(whole_lines(pass.sections.address()) - pass.sections.address());
    context.remember("heap_start", pass.sections.location());
}

void choose_entry(Context& context, const ReportError& report) {
    const auto main = std::ranges::find(context.routines, "main", &Routine::name);
    if (main == context.routines.end() || main->is_subroutine) {
        report({0, 1}, 1, "the program has no \".proc main\"");
    } else if (main->signature.arguments != Depths{}) {
        report(main->place, 1, "main takes no arguments");
    } else {
        context.pass.image.entry = main->address;
    }
}

void check_program(Context& context, const Capacity& capacity) {
    assembler::Pass& pass = context.pass;
    const ReportError report = [&](assembler::Place place, std::size_t column,
                                   const std::string& message) {
        pass.source.point_at(place);
        pass.diagnostics.error(column, message);
    };
    if (context.is_in_routine) {
        const Routine& open = context.routines.back();
        report(open.place, 1, quote(open.name) + " has no .end");
    } else if (pass.sections.address() > capacity.bytes) {
        report({0, 1}, 1,
               fmt::format("the program takes {} bytes, and may have the lower half of memory, {}; "
                           "raise memory.size",
                           pass.sections.address(), capacity.bytes));
    } else {
        count_needs(context.routines, capacity.registers, report);
        choose_entry(context, report);
    }
}

void run_pass(assembler::Pass& pass, const Capacity& capacity) {
    Context context{pass};
    pass.read_statements([&](const assembler::SourceLine& line) {
        assemble_line(context, {line.text, comment_mark});
    });
    pass.diagnostics.set_decisive(false);
    finish_data(context);
    // Depths would only echo a statement that was lost.
    if (pass.diagnostics.errors_met() == 0) {
        check_program(context, capacity);
    }
    for (const Routine& routine : context.routines) {
        const Header header{routine.signature.arguments, routine.need, routine.frame_bytes};
        context.remember(header_key(routine), {static_cast<std::int64_t>(header.line())});
    }
}

std::string hex_word(std::uint64_t value) {
    return fmt::format("{:08X}", static_cast<Word>(value));
}

std::string hex_code(std::uint64_t /*address*/, std::span<const std::uint8_t> bytes) {
    return fmt::format("{:02X}", fmt::join(bytes, " "));
}

} // namespace
} // namespace sam

Translation assemble(const std::filesystem::path& path, const Capacity& capacity,
                     const FileReader& read) {
    const assembler::Language language{
        .machine = "samson",
        .memory = {.origin = 0x100,
                   .alignment = line_bytes,
                   .size = std::uint64_t{1} << 8 * bytes_of(Field::address)},
        .listing = {sam::hex_word, sam::hex_code, longest_instruction,
                    std::size_t{3} * longest_instruction},
        .run = [&](assembler::Pass& pass) { sam::run_pass(pass, capacity); },
    };
    return assembler::translate(language, path, read);
}

} // namespace callsim::samson
