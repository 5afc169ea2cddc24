#include "callsim/cpu/s360/isa/ebcdic.hpp"
#include "callsim/cpu/s360/isa/instructions.hpp"
#include "callsim/toolchain/s360/constants.hpp"
#include "callsim/toolchain/s360/expressions.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::s360::bal {
namespace {

using Directive = void (*)(Context&, const Statement&, Scanner&);

/// For a directive that has no operands, so that all after it is remarks.
void skip_remarks(Scanner& scanner) {
    scanner.take(scanner.rest().size());
}

void start(Context& context, const Statement& statement, Scanner& scanner) {
    if (context.has_begun()) {
        throw SyntaxError{statement.operation_column,
                          "START must come before any code, data or CSECT"};
    }
    const auto address = static_cast<std::uint64_t>(
        scanner.at_end() ? 0 : parse_number(context, scanner, "a start address", 0, address_mask));
    context.enter_control_section(
        statement.name, address == 0 ? std::nullopt : std::optional{(address + 7) / 8 * 8});
}

void control_section(Context& context, const Statement& statement, Scanner& scanner) {
    context.enter_control_section(statement.name);
    skip_remarks(scanner);
}

void dummy_section(Context& context, const Statement& statement, Scanner& scanner) {
    context.enter_dummy_section(statement.name);
    skip_remarks(scanner);
}

void refuse_name(const Statement& statement) {
    if (!statement.name.empty()) {
        throw SyntaxError{1, statement.operation + " takes no name"};
    }
}

void set_base(Context& context, unsigned number, std::optional<Usings::Base> base) {
    context.usings.bases[number] = std::move(base);
    if (context.early_using && context.early_using->number == number) {
        context.early_using.reset();
    }
}

void use_bases(Context& context, const Statement& statement, Scanner& scanner) {
    refuse_name(statement);
    const Expression first = parse_expression(context, scanner);
    Usings::Base base{first.value, std::string{first.text}, context.pass.source.line().place.line};
    scanner.expect(',');
    do {
        const Expression operand = parse_expression(context, scanner);
        const auto number =
            static_cast<unsigned>(in_range(context, operand, "a base register", 0, 15));
        if (number == 0 && operand.value == Value{} && base.value.number != 0) {
            context.pass.diagnostics.warning(operand.column,
                                             "register 0 counts as zero when it is a base");
        }
        set_base(context, number,
                 Usings::Base{operand.value.is_known ? base.value : assembler::unknown_value,
                              base.text, base.line});
        base.value.number += base_reach;
        base.text = fmt::format("{}+{}", first.text, base.value.number - first.value.number);
    } while (scanner.accept(','));
}

void drop_bases(Context& context, const Statement& statement, Scanner& scanner) {
    refuse_name(statement);
    for (unsigned number = 0; scanner.at_end() && number < 16; ++number) {
        set_base(context, number, std::nullopt);
    }
    for (bool goes_on = !scanner.at_end(); goes_on; goes_on = scanner.accept(',')) {
        const std::size_t column = scanner.column();
        const unsigned number = parse_register(context, scanner);
        if (!context.usings.bases[number]) {
            context.pass.diagnostics.warning(column,
                                             fmt::format("register {} is not a base", number));
        }
        set_base(context, number, std::nullopt);
    }
}

void equate(Context& context, const Statement& statement, Scanner& scanner) {
    if (statement.name.empty()) {
        throw SyntaxError{1, "EQU needs a name in column 1"};
    }
    context.pass.diagnostics.set_decisive(true);
    const Expression expression = parse_expression(context, scanner);
    const std::int64_t length = scanner.accept(',') && scanner.peek() != ','
                                    ? parse_number(context, scanner, "a length", 0, 65535)
                                    : expression.length;
    const Byte type = scanner.accept(',')
                          ? latin1_of_ebcdic[parse_number(context, scanner, "a type", 0, 255)]
                          : 'U';
    context.define(statement.name, expression.value, length, static_cast<char>(type));
}

void set_origin(Context& context, const Statement& statement, Scanner& scanner) {
    context.define(statement.name, context.location(), 1);
    if (scanner.at_end()) {
        context.move_to(std::nullopt);
    } else if (const Expression target = parse_expression(context, scanner);
               target.value.is_known && !context.move_to(target.value)) {
        context.pass.diagnostics.error(
            target.column,
            quote(target.text) +
                " is not an address in this section; write it from a name or from \"*\"");
    }
}

void literal_origin(Context& context, const Statement& statement, Scanner& scanner) {
    context.align(8);
    context.define(statement.name, context.location(), 1);
    context.place_literals();
    skip_remarks(scanner);
}

void conditional_no_operation(Context& context, const Statement& statement, Scanner& scanner) {
    const std::size_t column = scanner.column();
    const std::int64_t offset = parse_number(context, scanner, "CNOP's byte", 0, 6);
    scanner.expect(',');
    const std::int64_t boundary = parse_number(context, scanner, "CNOP's boundary", 4, 8);
    if (offset % 2 != 0 || boundary % 4 != 0 || offset >= boundary) {
        throw SyntaxError{column, "CNOP takes 0 or 2 with 4, or 0, 2, 4 or 6 with 8"};
    }
    context.align(2);
    context.define(statement.name, context.location(), 1, 'I');
    while (context.location().number % boundary != offset) {
        context.emit(Bytes{find_encoding("BCR")->opcode, 0});
    }
}

template <bool has_values>
void define_data(Context& context, const Statement& statement, Scanner& scanner) {
    std::string name = statement.name;
    BitFields fields; // those of one statement share their bytes
    const auto end_fields = [&] {
        const Bytes bytes = std::exchange(fields, {}).bytes;
        has_values ? context.emit(bytes) : context.reserve(bytes.size());
    };
    try {
        do {
            const Constant constant{context, scanner, has_values};
            if (!constant.is_in_bits()) {
                end_fields();
            }
            context.align(constant.boundary());
            const std::int64_t length = constant.length();
            context.define(std::exchange(name, {}), context.location(), length,
                           constant.type_attribute(), constant.scale());
            constant.is_in_bits() ? constant.add_to(fields)
            : has_values          ? constant.emit()
                                  : constant.reserve();
        } while (scanner.accept(','));
        end_fields();
    } catch (const SyntaxError&) {
        context.define(name, context.location(), 1); // so that its uses are not blamed too
        throw;
    }
}

void end(Context& context, const Statement& /*statement*/, Scanner& scanner) {
    context.pass.source.stop();
    if (scanner.at_end()) {
        return;
    }
    const Expression entry = parse_expression(context, scanner);
    if (entry.value.is_known && !entry.value.section) {
        throw SyntaxError{entry.column, quote(entry.text) + " is not an address in the program"};
    }
    context.pass.image.entry = entry.value.number;
}

void copy(Context& context, const Statement& /*statement*/, Scanner& scanner) {
    const std::size_t column = scanner.column();
    std::filesystem::path path =
        scanner.peek() == '\'' ? take_quoted(scanner) : scanner.take(scanner.rest().size());
    if (path.empty()) {
        throw SyntaxError{column, "COPY needs the name of a file"};
    }
    context.pass.source.include(path.has_extension() ? path : path.replace_extension(".bal"),
                                column);
}

/// There is no linker, so every external name must be in this program.
void check_names(Context& context, const Statement& /*statement*/, Scanner& scanner) {
    do {
        const std::size_t column = scanner.column();
        context.value_of(take_symbol(scanner, "a name"), column);
    } while (scanner.accept(','));
}

void name_registers(Context& context, const Statement& /*statement*/, Scanner& scanner) {
    for (std::int64_t number = 0; number < 16; ++number) {
        context.define(fmt::format("R{}", number), {number}, 1);
    }
    skip_remarks(scanner);
}

void ignore(Context& /*context*/, const Statement& /*statement*/, Scanner& scanner) {
    skip_remarks(scanner);
}

} // namespace

bool assemble_directive(Context& context, const Statement& statement) {
    static const std::map<std::string_view, Directive> directives{
        {"START", start},
        {"CSECT", control_section},
        {"DSECT", dummy_section},
        {"USING", use_bases},
        {"DROP", drop_bases},
        {"EQU", equate},
        {"ORG", set_origin},
        {"LTORG", literal_origin},
        {"CNOP", conditional_no_operation},
        {"DC", define_data<true>},
        {"DS", define_data<false>},
        {"END", end},
        {"COPY", copy},
        {"ENTRY", check_names},
        {"EXTRN", check_names},
        {"YREGS", name_registers},
        {"REGEQU", name_registers},
        {"REGS", name_registers},
        {"EQUREGS", name_registers},
        {"TITLE", ignore},
        {"PRINT", ignore},
        {"EJECT", ignore},
        {"SPACE", ignore},
    };
    const auto found = directives.find(statement.operation);
    if (found == directives.end()) {
        return false;
    }
    Scanner scanner = statement.operands();
    found->second(context, statement, scanner);
    expect_operands_end(scanner);
    return true;
}

} // namespace callsim::s360::bal
