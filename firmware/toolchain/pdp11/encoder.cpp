#include "callsim/toolchain/pdp11/encoder.hpp"

#include "callsim/toolchain/pdp11/expressions.hpp"
#include "callsim/toolchain/pdp11/operands.hpp"

#include <fmt/format.h>

#include <array>

namespace callsim::pdp11::macro11 {
namespace {

/// An instruction's operands: bits for its first word, and any words after it.
struct Encoding {
    unsigned bits = 0;
    std::array<Operand, 2> operands{};
};

/// In words from the next instruction.
int parse_distance(Context& context, Scanner& scanner, std::string_view name, int back, int on) {
    const std::size_t column = scanner.column();
    const Value target = parse_number(context, scanner);
    const int bytes =
        static_cast<std::int16_t>(target.number - context.pass.sections.address() - 2);
    if (!target.is_known) {
        return 0;
    }
    // An odd label is the echo of a missing .EVEN, which is reported where the label is.
    if (bytes % 2 != 0) {
        context.pass.diagnostics.last_resort(
            column, fmt::format("{} cannot go to the odd address {:o}", name, word_of(target)));
    } else if (bytes / 2 < -back || bytes / 2 > on) {
        context.pass.diagnostics.error(
            column, fmt::format("{} cannot reach {:o}, {} words {}: its range is {} back to {} "
                                "ahead; branch round a JMP",
                                name, word_of(target), std::abs(bytes / 2),
                                bytes < 0 ? "back" : "ahead", back, on));
    }
    return bytes / 2;
}

Encoding register_and_operand(Context& context, Scanner& scanner, bool register_last) {
    Operand operand;
    if (register_last) {
        operand = parse_operand(context, scanner);
        scanner.expect(',');
    }
    const unsigned number = parse_register(context, scanner);
    if (!register_last) {
        scanner.expect(',');
        operand = parse_operand(context, scanner);
    }
    return {number << 6 | operand.field, {operand}};
}

Encoding parse_operands(Context& context, Scanner& scanner, std::string_view name,
                        const Mnemonic& mnemonic) {
    switch (mnemonic.format) {
    case Format::none:
    case Format::flags:
        return {};
    case Format::destination: {
        const Operand operand = parse_operand(context, scanner);
        return {operand.field, {operand}};
    }
    case Format::source_destination: {
        const Operand source = parse_operand(context, scanner);
        scanner.expect(',');
        const Operand destination = parse_operand(context, scanner);
        return {source.field << 6 | destination.field, {source, destination}};
    }
    case Format::register_destination:
        return register_and_operand(context, scanner, mnemonic.register_last);
    case Format::single_register:
        return {parse_register(context, scanner)};
    case Format::branch:
        return {parse_distance(context, scanner, name, 128, 127) & 0377U};
    case Format::loop: {
        const unsigned number = parse_register(context, scanner);
        scanner.expect(',');
        return {number << 6 | (-parse_distance(context, scanner, name, 63, 0) & 077U)};
    }
    case Format::count:
        return {parse_bounded(context, scanner, 0, mnemonic.largest_count, "the operand")};
    case Format::code:
        return {scanner.at_end() ? 0U : parse_bounded(context, scanner, 0, 0377, "the trap code")};
    }
    return {};
}

} // namespace

void assemble_instruction(Context& context, Scanner& scanner, std::string_view name,
                          const Mnemonic& mnemonic) {
    context.require_even();
    const Encoding encoding = parse_operands(context, scanner, name, mnemonic);
    context.emit_word(static_cast<Word>(mnemonic.opcode | encoding.bits));
    for (const Operand& operand : encoding.operands) {
        if (operand.extra) {
            const std::uint64_t pc = operand.is_relative ? context.pass.sections.address() + 2 : 0;
            context.emit_word(static_cast<Word>(*operand.extra - pc));
        }
    }
    if (!mnemonic.is_on_vm1) {
        context.pass.diagnostics.warning(
            context.operation_column,
            fmt::format("the K1801VM1 has no {}, and traps it through vector 10", name));
    }
}

} // namespace callsim::pdp11::macro11
