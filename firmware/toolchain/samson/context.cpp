#include "callsim/toolchain/samson/context.hpp"

#include "callsim/toolchain/assembler/expression.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::samson::sam {
namespace {

using assembler::Arithmetic;

constexpr auto operators = std::to_array<assembler::BinaryOperator>({
    {"|", Arithmetic::bit_or, 0},
    {"&", Arithmetic::bit_and, 1},
    {"+", Arithmetic::add, 2},
    {"-", Arithmetic::subtract, 2},
    {"*", Arithmetic::multiply, 3},
    {"/", Arithmetic::divide, 3},
});

class Expressions : public assembler::ExpressionParser {
public:
    Expressions(Context& context, Scanner& scanner)
        : ExpressionParser{scanner, context.pass.diagnostics, operators, 32}, context_{context} {}

private:
    Value parse_term() override {
        if (scanner_.accept('-')) {
            const Value value = term();
            return {-value.number, value.is_known};
        }
        if (scanner_.accept('(')) {
            const Value value = expression();
            scanner_.expect(')');
            return value;
        }
        const char first = scanner_.peek();
        return first == '"'                 ? text()
               : first == '\''              ? character()
               : assembler::is_digit(first) ? digits()
                                            : symbol();
    }

    Value text() {
        context_.literals.push_back({parse_quoted(scanner_), context_.pass.source.line().place});
        return context_.recall(literal_key(context_.literals.size() - 1));
    }

    Value character() {
        const std::size_t column = scanner_.column();
        const std::string bytes = parse_quoted(scanner_);
        if (bytes.size() != 1) {
            throw SyntaxError{column, "a character is one byte; a text goes in double quotes"};
        }
        return {static_cast<unsigned char>(bytes[0])};
    }

    Value digits() {
        const std::size_t column = scanner_.column();
        const std::string word = take_name(scanner_);
        const unsigned radix = word.starts_with("0x") ? 16 : word.starts_with("0o") ? 8 : 10;
        return number(std::string_view{word}.substr(radix == 10 ? 0 : 2), radix, column);
    }

    Value symbol() {
        const std::size_t column = scanner_.column();
        const std::string name = expect_name(scanner_, "a number or a name");
        assembler::Pass& pass = context_.pass;
        const std::string own = context_.is_in_routine ? context_.routines.back().name + "." : "";
        if (const auto value = pass.look_up(own + name, column)) {
            return *value;
        }
        if (const auto value = pass.look_up(name, column)) {
            context_.names_outer_cell |= value->is_register && !name.starts_with(own);
            return *value;
        }
        const bool is_latin = std::ranges::all_of(name, [](char c) { return (c & 0x80) == 0; });
        pass.report_undefined(name, column,
                              fmt::format("{} is not defined{}", quote(name),
                                          is_latin ? "" : "; its letters are Cyrillic"));
        return assembler::unknown_value;
    }

    Context& context_;
};

} // namespace

Context::Context(assembler::Pass& this_pass)
    : pass{this_pass}, data_section{pass.sections.named("data", false)} {
    pass.sections.select(data_section);
}

Routine& Context::routine(std::string_view what) {
    if (!is_in_routine) {
        pass.diagnostics.set_decisive(true);
        throw SyntaxError{column, fmt::format("{} must stand between .proc and .end", what)};
    }
    return routines.back();
}

void Context::define(const std::string& name, const Value& value, SymbolKind kind, std::size_t at) {
    if (is_in_routine) {
        pass.define(routines.back().name + "." + name, value,
                    kind == SymbolKind::label ? SymbolKind::local_label : kind, at);
    } else {
        pass.define(name, value, kind, at);
    }
}

void Context::remember(const std::string& key, const Value& value) {
    pass.symbols.define(key, {value, SymbolKind::local_label, pass.source.line().place});
}

Value Context::recall(const std::string& key) {
    return pass.look_up(key, column).value_or(assembler::unknown_value);
}

Value Context::parse_expression(Scanner& scanner) {
    return Expressions{*this, scanner}.expression();
}

void Context::emit(std::uint64_t value, unsigned bytes) {
    std::array<std::uint8_t, sizeof value> little_endian{};
    for (std::uint8_t& byte : little_endian) {
        byte = static_cast<std::uint8_t>(value);
        value >>= 8;
    }
    pass.emit(std::span{little_endian}.first(bytes));
}

void Context::emit(std::string_view bytes) {
    pass.emit(std::vector<std::uint8_t>(bytes.begin(), bytes.end()));
}

void Context::align(std::uint64_t bytes) {
    emit(0, static_cast<unsigned>((bytes - pass.sections.address() % bytes) % bytes));
}

std::string header_key(const Routine& routine) {
    return routine.name + " header";
}

std::string literal_key(std::size_t index) {
    return fmt::format("text {}", index);
}

} // namespace callsim::samson::sam
