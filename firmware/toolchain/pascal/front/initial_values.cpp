// Turbo's typed constants and initialised variables, which become assignments.

#include "callsim/toolchain/pascal/front/parser.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <utility>

namespace callsim::pascal {

/// It is a global, which the main program sets before its own statements.
void Parser::parse_typed_constant(const Token& name) {
    dialect().require("typed constants", lexer_.take().at);
    const Type* type = parse_type();
    resolve_pointers();
    lexer_.expect("=");
    Block* const own = block_;
    while (block_->outer != nullptr) {
        block_ = block_->outer;
    }
    check_.temporaries = &block_->temporaries;
    const Symbol symbol{
        .kind = Symbol::Kind::variable, .type = type, .variable = add_variable(name, *type)};
    parse_initial_value(variable_of(symbol, name.at));
    block_ = own;
    check_.temporaries = &own->temporaries;
    scopes_.declare(name, symbol);
    lexer_.expect(";");
}

void Parser::parse_initial_value(const Value& variable) {
    const Nested nested{*this};
    const Type& type = *variable.type;
    statement_at_ = lexer_.at();
    if (type.kind == Type::Kind::record) {
        return parse_initial_record(variable);
    }
    if (type.kind == Type::Kind::array && !type.is_varying && lexer_.accept("(")) {
        for (std::int64_t index = type.low; index <= type.high; ++index) {
            if (index != type.low && !lexer_.accept(",")) {
                throw CompileError{lexer_.at(), fmt::format("this array takes {} values",
                                                            type.high - type.low + 1)};
            }
            parse_initial_value(check_.element(variable, {type.index, build_.constant(index)}));
        }
        return lexer_.expect(")");
    }
    const std::size_t temporaries = block_->temporaries.mark();
    const Value value = type.signature != nullptr ? parse_value_for(type) : parse_constant(true);
    if (const auto text = check_.spelling_of(value); text && type.kind == Type::Kind::array &&
                                                     type.element == check_.character &&
                                                     !type.is_varying) {
        for (std::int64_t index = 0; index <= type.high - type.low; ++index) {
            assign(check_.element(variable, {type.index, build_.constant(type.low + index)}),
                   check_.string(std::string(1, index < std::ssize(*text) ? (*text)[index] : '\0'),
                                 value.at));
        }
    } else {
        assign(variable, value);
    }
    block_->temporaries.release(temporaries);
}

void Parser::parse_initial_record(const Value& record) {
    lexer_.expect("(");
    do {
        const Token name = lexer_.expect_name();
        const std::optional<Value> field = field_of(record, name);
        if (!field) {
            throw CompileError{name.at, fmt::format("{} has no field {}", describe(*record.type),
                                                    quote(name.spelling))};
        }
        lexer_.expect(":");
        parse_initial_value(*field);
    } while (lexer_.accept(";") && !lexer_.is(")"));
    lexer_.expect(")");
}

} // namespace callsim::pascal
