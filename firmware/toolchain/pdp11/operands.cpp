#include "callsim/toolchain/pdp11/operands.hpp"

#include "callsim/toolchain/pdp11/expressions.hpp"
#include "callsim/toolchain/pdp11/mnemonics.hpp"
#include "callsim/toolchain/pdp11/syntax.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::pdp11::macro11 {
namespace {

constexpr unsigned deferred_mode = 010;
constexpr unsigned increment_mode = 020;
constexpr unsigned decrement_mode = 040;
constexpr unsigned index_mode = 060;

unsigned register_number(Context& context, const Value& value, std::size_t column) {
    if (value.number < 0 || value.number > pc_register) {
        context.pass.diagnostics.error(column, "expected a register: R0 to R5, SP, PC or %0 to %7");
        return 0;
    }
    return word_of(value);
}

/// Catches (-SP) and (SP+). The scanner is just past the opening parenthesis.
void reject_sign_inside(Scanner ahead, std::size_t column) {
    const bool is_push = ahead.accept('-');
    const std::string name = take_name(ahead);
    const bool is_pop = ahead.accept('+');
    if ((is_push || is_pop) && ahead.accept(')')) {
        throw SyntaxError{column,
                          fmt::format("{} is not an addressing mode; a {} is written {}",
                                      quote(ahead.since(column)), is_push ? "push" : "pop",
                                      quote(is_push ? "-(" + name + ")" : "(" + name + ")+"))};
    }
}

unsigned parenthesised_register(Context& context, Scanner& scanner) {
    const std::size_t column = scanner.column();
    scanner.expect('(');
    reject_sign_inside(scanner, column);
    const unsigned number = parse_register(context, scanner);
    scanner.expect(')');
    return number;
}

/// In JSR PC,SUB with no label SUB, the opcode of SUB would quietly serve as the address.
void warn_of_mnemonic_as_address(Context& context, Scanner ahead) {
    const std::size_t column = ahead.column();
    const std::string name = take_name(ahead);
    const Mnemonic* mnemonic = find_mnemonic(name);
    if (mnemonic != nullptr && mnemonic->is_permanent && !context.pass.look_up(name, column)) {
        context.pass.diagnostics.warning(
            column, fmt::format("there is no label {}, so the instruction's opcode, {:o}, is used "
                                "as the address",
                                name, mnemonic->opcode));
    }
}

/// R, X(R) or an address.
Operand operand_from_expression(Context& context, Scanner& scanner, bool is_deferred) {
    warn_of_mnemonic_as_address(context, scanner);
    const std::size_t column = scanner.column();
    const Value value = parse_expression(context, scanner);
    if (value.is_register) {
        return {register_number(context, value, column)};
    }
    if (scanner.peek() == '(') {
        return {index_mode | parenthesised_register(context, scanner), word_of(value)};
    }
    if (context.prefers_absolute && !is_deferred) {
        return {increment_mode | deferred_mode | pc_register, word_of(value)};
    }
    return {index_mode | pc_register, word_of(value), true};
}

/// What follows the "@", if there is one.
Operand base_operand(Context& context, Scanner& scanner, bool is_deferred) {
    if (scanner.accept('#')) {
        const std::size_t column = scanner.column();
        const Word value = word_of(parse_number(context, scanner));
        if (is_name_character(scanner.peek()) &&
            upper_case(scanner.since(column)).starts_with("MARK ")) {
            scanner.fail(R"(the instruction as a value is written "#MARK+n")");
        }
        return {increment_mode | pc_register, value};
    }
    if (Scanner ahead = scanner; ahead.accept('-') && ahead.peek() == '(') {
        scanner = ahead;
        return {decrement_mode | parenthesised_register(context, scanner)};
    }
    if (scanner.peek() != '(') {
        return operand_from_expression(context, scanner, is_deferred);
    }
    const unsigned number = parenthesised_register(context, scanner);
    if (scanner.accept('+')) {
        return {increment_mode | number};
    }
    // There is no mode for @(R), so it becomes @0(R).
    return is_deferred ? Operand{index_mode | number, 0} : Operand{deferred_mode | number};
}

} // namespace

Operand parse_operand(Context& context, Scanner& scanner) {
    if (scanner.at_end() || scanner.peek() == ',') {
        scanner.fail_expecting("an operand");
    }
    const bool is_deferred = scanner.accept('@');
    Operand operand = base_operand(context, scanner, is_deferred);
    operand.field |= is_deferred ? deferred_mode : 0;
    return operand;
}

unsigned parse_register(Context& context, Scanner& scanner) {
    if (!is_name_character(scanner.peek()) && scanner.peek() != '%' && scanner.peek() != '<') {
        scanner.fail_expecting("a register");
    }
    const std::size_t column = scanner.column();
    return register_number(context, parse_expression(context, scanner), column);
}

} // namespace callsim::pdp11::macro11
