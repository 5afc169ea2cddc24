// Turbo's routines that take an array or a string of any type.

#include "callsim/toolchain/pascal/front/parser.hpp"

namespace callsim::pascal {
namespace {

/// The innermost element of an array, or any other variable itself, and the bytes that it takes
/// here.
struct Cell {
    const Type* type;
    std::int64_t bytes;
};

Cell cell_of(const Value& variable) {
    const Type* type = variable.type;
    Cell cell{type, Checker::place_of(variable).is_byte ? 1 : type->bytes};
    // The rows of an array are padded to whole words, so a padded row stays one cell.
    for (bool is_outermost = true;
         (type = cell.type)->kind == Type::Kind::array || type->kind == Type::Kind::open;
         is_outermost = false) {
        if (!is_outermost && type->bytes != (type->high - type->low + 1) * type->stride()) {
            break;
        }
        cell = {type->element, type->stride()};
    }
    return cell;
}

} // namespace

/// A type's name gives a value with no tree.
Value Parser::parse_type_or_value() {
    const Symbol* symbol =
        lexer_.is_name() && !with_field(lexer_.peek()) ? scopes_.find(lexer_.peek().text) : nullptr;
    if (symbol == nullptr || symbol->kind != Symbol::Kind::type || lexer_.is_followed_by('(')) {
        return parse_expression();
    }
    const Position at = lexer_.at();
    return {parse_type_name(), nullptr, at};
}

Value Parser::parse_bound(const Token& name) {
    lexer_.expect("(");
    const Value value = parse_type_or_value();
    lexer_.expect(")");
    const Type& type = *value.type;
    const bool is_high = name.text == "high";
    if (type.is_varying && type.is_long && value.expr != nullptr) {
        return {check_.integer, is_high ? check_.length_of(value) : build_.constant(1)};
    }
    if (type.is_array() && type.kind != Type::Kind::array && is_high && value.expr != nullptr) {
        return {check_.integer,
                build_.binary(Op::subtract, check_.length_of(value), build_.constant(1))};
    }
    const Type* of = type.is_array()                ? type.index
                     : type.kind == Type::Kind::set ? type.element
                                                    : &type;
    if (of == nullptr || (!of->is_ordinal() && !of->is_wide())) {
        Checker::mismatch(value, "an array or an ordinal");
    }
    if (is_high && (type.name == "qword" || type.name.starts_with("native"))) {
        warn(name.at, "the greatest " + type.name + " is less here than in Free Pascal");
    }
    const std::int64_t bound = is_high ? type.high : type.low;
    return check_.is_integer(*of) ? check_.whole_number(bound, name.at)
                                  : Value{of->host, build_.constant(bound)};
}

Value Parser::parse_size(const Token& name) {
    lexer_.expect("(");
    const Value value = parse_type_or_value();
    lexer_.expect(")");
    if (value.type->kind == Type::Kind::open) {
        return check_.operate("*", {check_.integer, value.length},
                              check_.whole_number(turbo_bytes(*value.type->element), name.at));
    }
    return check_.whole_number(turbo_bytes(*value.type), name.at);
}

Value Parser::parse_setlength(const Token& name) {
    const std::vector<Value> values = parse_values(name, 2, limits::procedure_levels);
    require_changeable(values[0]);
    std::vector<Value> lengths;
    for (const Value& length : std::span{values}.subspan(1)) {
        lengths.push_back({check_.integer,
                           keep(Checker::ordinal(check_.narrowed(length), check_.integer)),
                           length.at});
    }
    set_lengths(pin(values[0]), lengths);
    return {};
}

void Parser::set_lengths(const Value& array, std::span<const Value> lengths) {
    const Type& type = *array.type;
    const Expr* length = lengths.front().expr;
    if (type.is_varying && lengths.size() == 1) {
        return assign(check_.element(array, {check_.integer, build_.constant(0)}),
                      {check_.character, build_.check(length, 0, type.high, Failure::long_string)});
    }
    if (type.kind != Type::Kind::dynamic) {
        Checker::mismatch(array, "a string or a dynamic array");
    }
    evaluate(check_.call_library("resize", {build_.address(Checker::place_of(array)), length,
                                            build_.constant(type.stride()),
                                            build_.constant(type.element->has_dynamic ? 1 : 0)}));
    if (lengths.size() > 1) {
        Variable* counter = block_->temporaries.scalar(Bank::integer);
        emit_for(counter, build_.constant(0),
                 build_.binary(Op::subtract, length, build_.constant(1)), 1, [&] {
                     set_lengths(pin(check_.element(array, {check_.integer, build_.load(counter)})),
                                 lengths.subspan(1));
                 });
    }
}

/// concat(a, b, ...), copy(s, from, count), insert(part, s, at) and delete(s, from, count).
Value Parser::parse_string_routine(const Token& name) {
    const bool joins = name.text == "concat";
    const std::vector<Value> values =
        parse_values(name, joins || name.text == "copy" ? 1 : 3, joins ? limits::arguments : 3);
    Value text = values[0];
    // Any count beyond the longest string means the same, and a word may not hold it.
    const auto number = [&](std::size_t index, std::int64_t absent) {
        if (index >= values.size() ||
            (values[index].type->is_wide() && values[index].expr->is_constant())) {
            return build_.constant(absent);
        }
        return Checker::ordinal(check_.narrowed(values[index]), check_.integer);
    };
    if (joins) {
        for (const Value& next : std::span{values}.subspan(1)) {
            text = limited(check_.operate("+", text, next));
        }
        return {text.type, text.expr};
    }
    if (name.text == "copy" && text.type->kind == Type::Kind::dynamic) {
        return {text.type,
                check_.call_library("copydynamic",
                                    {text.expr, number(1, 0), number(2, target_.maxint()),
                                     build_.constant(text.type->stride()),
                                     build_.constant(text.type->element->has_dynamic ? 1 : 0)})};
    }
    if (name.text == "copy") {
        return {text.type->is_long ? check_.long_string : check_.varying,
                check_.call_library("copypart", {check_.as_varying(text), number(1, 1),
                                                 number(2, target_.maxint())})};
    }
    const Value& changed = values[name.text == "insert" ? 1 : 0];
    require_changeable(changed);
    if (!changed.type->is_varying) {
        Checker::mismatch(changed, "a string");
    }
    evaluate(
        name.text == "delete"
            ? check_.call_library("deletepart",
                                  {changed.expr, number(1, 1), number(2, target_.maxint())})
            : check_.call_library("insertpart",
                                  {check_.as_varying(text), changed.expr,
                                   number(2, target_.maxint()), build_.constant(changed.type->high),
                                   build_.constant(changed.type->is_long ? 1 : 0)}));
    return {};
}

/// A count is in Turbo's bytes, as `sizeof` gives them; the variable's cells may take more here.
const Expr* Parser::stored_bytes(const Value& variable, const Value& turbo_count) {
    const Cell cell = cell_of(variable);
    const Value cells = check_.operate("div", turbo_count,
                                       check_.whole_number(turbo_bytes(*cell.type), variable.at));
    return check_.narrowed(check_.operate("*", cells, check_.whole_number(cell.bytes, variable.at)))
        .expr;
}

Value Parser::parse_fill(const Token& name) {
    const std::vector<Value> values = parse_values(name, 3, 3);
    require_changeable(values[0]);
    const Expr* byte = check_.cast(values[2], check_.character).expr;
    const Type* innermost = values[0].type;
    while (innermost->kind == Type::Kind::array && innermost->element->kind == Type::Kind::array) {
        innermost = innermost->element;
    }
    const bool is_of_bytes =
        Checker::place_of(values[0]).is_byte || (innermost->is_array() && innermost->holds_bytes());
    if (!is_of_bytes && !(byte->is_constant() && byte->value == 0)) {
        refuse_feature(
            "fillchar with anything but 0, except for arrays of bytes, characters and booleans",
            values[2].at);
    }
    evaluate(check_.call_library("fillbytes", {build_.address(Checker::place_of(values[0])),
                                               stored_bytes(values[0], values[1]), byte}));
    return {};
}

Value Parser::parse_move(const Token& name) {
    const std::vector<Value> values = parse_values(name, 3, 3);
    require_changeable(values[1]);
    if (values[0].type->is_scalar() && values[0].expr->op != Op::load) {
        throw CompileError{values[0].at, "expected a variable, not a value"};
    }
    const Cell from = cell_of(values[0]);
    const Cell to = cell_of(values[1]);
    if (from.bytes != to.bytes || (from.bytes != 1 && !are_same(from.type, to.type)) ||
        from.type->has_dynamic) {
        refuse_feature("move between variables of different types", name.at);
    }
    evaluate(check_.call_library("movebytes", {build_.address(Checker::place_of(values[0])),
                                               build_.address(Checker::place_of(values[1])),
                                               stored_bytes(values[1], values[2])}));
    return {};
}

} // namespace callsim::pascal
