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

/// These are not reserved words, so a standard program may use them as names.
bool Parser::is_turbo_operator(std::string_view name) {
    if (lexer_.is_name(name)) {
        dialect().require("bitwise operators", lexer_.at());
    }
    return lexer_.is_name(name);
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
    while (lexer_.is("+") || lexer_.is("-") || lexer_.is("or") || is_turbo_operator("xor")) {
        const std::string symbol = lexer_.take().text;
        value = limited(check_.operate(symbol, value, parse_term()));
    }
    return value;
}

Value Parser::parse_term() {
    Value value = limited(parse_power());
    while (lexer_.is("*") || lexer_.is("/") || lexer_.is("div") || lexer_.is("mod") ||
           lexer_.is("and") || is_turbo_operator("shl") || is_turbo_operator("shr")) {
        const std::string symbol = lexer_.take().text;
        value = limited(check_.operate(symbol, value, parse_power()));
    }
    return value;
}

/// The operator belongs to the unit math.
Value Parser::parse_power() {
    Value value = parse_factor();
    while (lexer_.is("**") && scopes_.find("wholepower") != nullptr) {
        lexer_.take();
        const Value exponent = parse_factor();
        const bool is_whole = check_.is_integer(*value.type) && check_.is_integer(*exponent.type);
        const Type* type = is_whole ? check_.int64 : check_.extended;
        const Expr* base = check_.assignable(value, type);
        value = limited({type,
                         check_.call_library(is_whole ? "wholepower" : "power",
                                             {base, check_.assignable(exponent, type)}),
                         value.at});
    }
    return value;
}

Value Parser::parse_factor() {
    const Nested nested{*this};
    const Position at = lexer_.at();
    const Token::Kind kind = lexer_.peek().kind;
    if (kind == Token::Kind::name) {
        Value value = parse_selectors(parse_name(lexer_.take()));
        if (value.type == nullptr) {
            throw CompileError{at, "this is a procedure, and has no value"};
        }
        return value;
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
        return dialect().is_turbo() ? parse_selectors(value) : value;
    }
    if (lexer_.accept("not")) {
        const Value operand = parse_factor();
        if (check_.is_integer(*operand.type)) {
            dialect().require("bitwise operators", at);
            return check_.complement(operand);
        }
        return {
            check_.boolean,
            build_.unary(Op::logical_not, Checker::ordinal(operand, check_.boolean), Bank::integer),
            at};
    }
    if (lexer_.is("@") || (lexer_.is("^") && dialect().reads_at_sign_as_arrow())) {
        return parse_address();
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
        double value = 0;
        if (std::from_chars(first, last, value).ec != std::errc{}) {
            throw CompileError{number.at, quote(number.text) + " is beyond the range of reals"};
        }
        return {check_.real, build_.real(value), number.at};
    }
    std::int64_t value = 0;
    if (std::from_chars(first, last, value).ec != std::errc{} ||
        (value > target_.maxint() && !has_long_integers_)) {
        throw CompileError{number.at,
                           fmt::format("{} is more than maxint, which is {} on {}",
                                       quote(number.text), target_.maxint(), target_.machine)};
    }
    return check_.whole_number(value, number.at);
}

Value Parser::parse_address() {
    const Position at = lexer_.take().at;
    dialect().require("address operator", at);
    const Value variable = parse_factor();
    if (variable.is_variable && !Checker::place_of(variable).is_byte) {
        require_changeable(variable);
        return {check_.nil, build_.address(Checker::place_of(variable)), at};
    }
    refuse_feature("address of anything but a variable that takes whole words", at);
}

Value Parser::parse_cast(const Type* type, const Token& name) {
    dialect().require("type casts", name.at);
    const Value value = parse_only_argument();
    if (type->is_ordinal() || type->is_wide()) {
        return check_.cast(value, type);
    }
    if (type->is_real()) {
        return {type, check_.as_real(value), name.at};
    }
    if (type->is_pointer() && value.type->is_pointer() &&
        (type == check_.nil || value.type == check_.nil)) {
        return {type, value.expr, name.at};
    }
    return {type, check_.assignable(value, type), name.at};
}

Value Parser::parse_set_constructor() {
    const Position at = lexer_.take().at;
    const Type* element = nullptr;
    std::vector<Value::Members> members;
    if (!lexer_.is("]")) {
        do {
            const Value first = check_.narrowed(parse_expression());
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
    Value field = check_.variable(place, found->second.type, name.at);
    field.is_variable = record.is_variable;
    return field;
}

std::optional<Value> Parser::with_field(const Token& name) {
    for (auto record = withs_.rbegin(); record != withs_.rend(); ++record) {
        if (auto field = field_of(*record, name)) {
            return field;
        }
    }
    return std::nullopt;
}

Value Parser::variable_of(const Symbol& symbol, Position at) {
    Value value = check_.variable(symbol.kind == Symbol::Kind::reference
                                      ? Place{.base = build_.load(symbol.variable)}
                                      : Place{symbol.variable},
                                  symbol.type, at);
    value.length = symbol.link != nullptr ? build_.load(symbol.link) : nullptr;
    value.is_variable = !symbol.is_read_only;
    return value;
}

const Symbol* Parser::result_of(const Symbol& routine) const {
    for (const Block* block = block_; block != nullptr; block = block->outer) {
        for (const Symbol* each = &routine; each != nullptr; each = each->overload) {
            if (each->procedure == &block->procedure) {
                return block->result;
            }
        }
    }
    return nullptr;
}

Value Parser::parse_name(const Token& name) {
    if (auto field = with_field(name)) {
        return *field;
    }
    if (name.text == "result" && dialect().has_result_variable()) {
        const Symbol* declared = scopes_.find(name.text);
        for (const Block* block = block_; block != nullptr; block = block->outer) {
            if (block->result != nullptr &&
                (declared == nullptr || (dialect().hides_outer_result() &&
                                         declared->at.line < block->procedure.at.line))) {
                dialect().require("implicit result variables", name.at);
                return variable_of(*block->result, name.at);
            }
        }
    }
    const Symbol& symbol = scopes_.look_up(name);
    switch (symbol.kind) {
    case Symbol::Kind::constant:
        has_pi_ = has_pi_ || (is_in_program_ && symbol.is_turbo && name.text == "pi");
        return {symbol.type, symbol.value, name.at};
    case Symbol::Kind::variable:
    case Symbol::Kind::reference:
        return variable_of(symbol, name.at);
    case Symbol::Kind::extras:
        return parse_extra(symbol, name);
    case Symbol::Kind::standard:
        return parse_standard(symbol, name, true);
    case Symbol::Kind::file:
        return console_file(name);
    case Symbol::Kind::type:
        if (lexer_.is("(")) {
            return parse_cast(symbol.type, name);
        }
        [[fallthrough]];
    case Symbol::Kind::label:
        throw CompileError{name.at, quote(name.spelling) + " is a type or a label, not a value"};
    default:
        if (symbol.signature->result == nullptr) {
            throw CompileError{name.at, quote(name.spelling) + " is a procedure, and has no value"};
        }
        const Symbol* result = lexer_.is("(") ? nullptr : result_of(symbol);
        if (result != nullptr &&
            (!symbol.signature->parameters.empty() || dialect().reads_name_as_result())) {
            dialect().require("reading of a function's result by its name", name.at);
            return variable_of(*result, name.at);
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
    while (value.type != nullptr) {
        if (const Type* inner =
                value.type->kind == Type::Kind::pointer ? value.type->element : nullptr;
            inner != nullptr && dialect().implies_arrows() &&
            (lexer_.is("[") ? inner->is_array()
                            : lexer_.is(".") && inner->kind == Type::Kind::record)) {
            value = check_.dereference(value);
        }
        if (lexer_.accept("[")) {
            do {
                value = limited(check_.element(value, parse_expression()));
            } while (lexer_.accept(","));
            lexer_.expect("]");
        } else if (lexer_.accept("^")) {
            value = limited(value.type->kind == Type::Kind::file ? file_buffer(value)
                                                                 : check_.dereference(value));
        } else if (value.type->signature != nullptr && lexer_.is("(")) {
            value = parse_indirect_call(value);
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
            break;
        }
    }
    return value;
}

Value Parser::parse_constant(bool may_compare) {
    Value value = may_compare ? parse_expression() : parse_simple_expression();
    const bool is_fixed_set = value.type->kind == Type::Kind::set &&
                              value.expr->op == Op::address && value.expr->place.is_fixed() &&
                              !value.expr->place.variable->initial.empty();
    if (is_fixed_set) {
        dialect().require("set constants", value.at);
    }
    if (!value.expr->is_constant() && !check_.spelling_of(value) && !is_fixed_set) {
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
