// Expressions and variables.

#include "callsim/toolchain/pascal/front/dialects.hpp"
#include "callsim/toolchain/pascal/front/parser.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>

namespace callsim::pascal {

/// Later passes walk the trees by recursion.
Value Parser::limited(Value value) {
    if (value.expr->height > 3 * limits::nesting) {
        throw CompileError{value.at, fmt::format("nesting is limited to {} levels, and this "
                                                 "expression has too many operators in a chain",
                                                 limits::nesting)};
    }
    return value;
}

Value Parser::parse_expression() {
    Value left = parse_simple_expression();
    if (lexer_.accept("in")) {
        return check_.contains(left, parse_simple_expression());
    }
    constexpr std::array relations = {"=", "<>", "<", ">=", ">", "<="};
    for (std::size_t code = 0; code < relations.size(); ++code) {
        if (lexer_.accept(relations[code])) {
            return check_.relate(static_cast<Relation>(code), left, parse_simple_expression());
        }
    }
    return left;
}

Value Parser::parse_simple_expression() {
    const bool is_minus = lexer_.is("-");
    Value value = lexer_.accept("-") || lexer_.accept("+") ? check_.sign(is_minus, parse_term())
                                                           : parse_term();
    while (lexer_.is("+") || lexer_.is("-") || lexer_.is("or")) {
        const std::string symbol = lexer_.take().text;
        value = limited(check_.operate(symbol, value, parse_term()));
    }
    return value;
}

Value Parser::parse_term() {
    Value value = limited(parse_factor());
    while (lexer_.is("*") || lexer_.is("/") || lexer_.is("div") || lexer_.is("mod") ||
           lexer_.is("and")) {
        const std::string symbol = lexer_.take().text;
        value = limited(check_.operate(symbol, value, parse_factor()));
    }
    return value;
}

Value Parser::parse_factor() {
    const Nested nested{*this};
    const Position at = lexer_.at();
    const Token::Kind kind = lexer_.peek().kind;
    if (kind == Token::Kind::name) {
        return parse_selectors(parse_name(lexer_.take()));
    }
    if (kind == Token::Kind::integer || kind == Token::Kind::real) {
        return parse_number();
    }
    if (kind == Token::Kind::string) {
        return check_.string(lexer_.take().text, at);
    }
    if (lexer_.accept("(")) {
        Value value = parse_expression();
        lexer_.expect(")");
        value.is_variable = false;
        return value;
    }
    if (lexer_.accept("not")) {
        const Expr* operand = Checker::ordinal(parse_factor(), check_.boolean);
        return {check_.boolean, build_.unary(Op::logical_not, operand, Bank::integer), at};
    }
    if (const bool is_minus = lexer_.is("-"); lexer_.accept("-") || lexer_.accept("+")) {
        return check_.sign(is_minus, parse_factor());
    }
    if (lexer_.accept("nil")) {
        return {check_.nil, build_.constant(0, Bank::address), at};
    }
    if (!lexer_.is("[")) {
        lexer_.fail_expecting("an expression");
    }
    return parse_set_constructor();
}

Value Parser::parse_number() {
    const Token number = lexer_.take();
    const char* first = number.text.data();
    const char* last = first + number.text.size();
    if (number.kind == Token::Kind::real) {
        check_.require_reals(number.at);
        double value = 0;
        if (std::from_chars(first, last, value).ec != std::errc{}) {
            throw CompileError{number.at, quote(number.text) + " is beyond the range of reals"};
        }
        return {check_.real, build_.real(value), number.at};
    }
    std::int64_t value = 0;
    if (std::from_chars(first, last, value).ec != std::errc{} || value > target_.maxint()) {
        throw CompileError{number.at,
                           fmt::format("{} is more than maxint, which is {} on {}",
                                       quote(number.text), target_.maxint(), target_.machine)};
    }
    return {check_.integer, build_.constant(value), number.at};
}

Value Parser::parse_set_constructor() {
    const Position at = lexer_.take().at;
    const Type* element = nullptr;
    std::vector<Value::Members> members;
    if (!lexer_.is("]")) {
        do {
            const Value first = parse_expression();
            Checker::ordinal(first, element);
            element = first.type->host;
            members.push_back({first.expr, lexer_.accept("..") ? parse_ordinal(element) : nullptr});
        } while (lexer_.accept(","));
    }
    lexer_.expect("]");
    return check_.construct_set(element, std::move(members), at);
}

std::optional<Value> Parser::field_of(const Value& record, const Token& name) {
    const auto found = record.type->fields.find(name.text);
    if (found == record.type->fields.end()) {
        return std::nullopt;
    }
    Place place = Checker::place_of(record);
    place.offset += found->second.offset;
    return check_.variable(place, found->second.type, name.at);
}

std::optional<Value> Parser::with_field(const Token& name) {
    for (auto record = withs_.rbegin(); record != withs_.rend(); ++record) {
        if (auto field = field_of(*record, name)) {
            return field;
        }
    }
    return std::nullopt;
}

Value Parser::parse_name(const Token& name) {
    if (auto field = with_field(name)) {
        return *field;
    }
    const Symbol& symbol = scopes_.look_up(name);
    switch (symbol.kind) {
    case Symbol::Kind::constant:
        return {symbol.type, symbol.value, name.at};
    case Symbol::Kind::variable:
        return check_.variable({symbol.variable}, symbol.type, name.at);
    case Symbol::Kind::reference:
        return check_.variable({.base = build_.load(symbol.variable)}, symbol.type, name.at);
    case Symbol::Kind::extras:
        return parse_extra(symbol, name);
    case Symbol::Kind::standard:
        return parse_standard(symbol, name, true);
    case Symbol::Kind::file:
        return parse_file_buffer(name);
    case Symbol::Kind::type:
        if (lexer_.is("(")) {
            refuse_feature("type casts", name.at);
        }
        throw CompileError{name.at, quote(name.spelling) + " is a type, not a value"};
    default:
        if (symbol.signature->result == nullptr) {
            throw CompileError{name.at, quote(name.spelling) + " is a procedure, and has no value"};
        }
        return parse_call(symbol, name);
    }
}

Value Parser::parse_extra(const Symbol& extras, const Token& name) {
    lexer_.expect("[");
    const Expr* index = parse_ordinal(check_.integer);
    lexer_.expect("]");
    if (check_.has_checks) {
        index =
            check_.call_library("checkindex", {index, build_.load(extras.procedure->extra_count)});
    }
    const Place first{.base = build_.load(extras.procedure->extras)};
    return check_.variable(build_.element(first, index, 1, extras.type->bytes), extras.type,
                           name.at);
}

Value Parser::parse_selectors(Value value) {
    while (true) {
        if (lexer_.accept("[")) {
            do {
                value = limited(check_.element(value, parse_expression()));
            } while (lexer_.accept(","));
            lexer_.expect("]");
        } else if (lexer_.accept("^")) {
            value = limited(check_.dereference(value));
        } else if (value.type->kind == Type::Kind::record && lexer_.accept(".")) {
            const Token name = lexer_.expect_name();
            std::optional<Value> field = field_of(value, name);
            if (!field) {
                throw CompileError{name.at, fmt::format("{} has no field {}", describe(*value.type),
                                                        quote(name.spelling))};
            }
            field->at = value.at;
            value = *field;
        } else {
            return value;
        }
    }
}

Value Parser::parse_constant() {
    Value value = parse_simple_expression();
    const bool is_text = value.type->is_string && !value.is_variable;
    if (value.type->kind == Type::Kind::set) {
        refuse_feature("set constants", value.at);
    }
    if (!value.expr->is_constant() && !is_text) {
        throw CompileError{value.at, "expected a constant, with a value that fits"};
    }
    return value;
}

Value Parser::parse_variable() {
    Value variable = parse_expression();
    require_changeable(variable);
    return variable;
}

} // namespace callsim::pascal
