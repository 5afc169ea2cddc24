// Turbo's predefined names, and those of its routines that no Pascal heading can declare. The
// others are in firmware/runtime/pascal/units.

#include "callsim/toolchain/pascal/front/parser.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <numbers>

namespace callsim::pascal {

void Parser::declare_turbo_names() {
    const auto sized = [this](std::string_view names, std::int64_t low, std::int64_t high) {
        declare_type(
            names, check_.integers(low, high, std::string{names.substr(0, names.find(' '))}, true),
            true);
    };
    sized("byte uint8", 0, UINT8_MAX);
    sized("shortint int8", INT8_MIN, INT8_MAX);
    sized("word uint16", 0, UINT16_MAX);
    sized("smallint int16", INT16_MIN, INT16_MAX);
    sized("int32", INT32_MIN, INT32_MAX);
    sized("cardinal longword dword uint32", 0, UINT32_MAX);
    declare_type("int64", check_.int64, true);
    // These do not reach as far as Free Pascal's, so they are checked and never wrap.
    const std::int64_t most = std::max<std::int64_t>(target_.maxint(), INT32_MAX);
    declare_type("qword uint64", check_.integers(0, INT64_MAX, "qword"), true);
    declare_type("nativeint sizeint ptrint", check_.integers(-most - 1, most, "nativeint"), true);
    declare_type("nativeuint sizeuint ptruint", check_.integers(0, most, "nativeuint"), true);
    declare_type("double", check_.real, true);
    declare_type("single extended", check_.extended, true);
    declare_type("string shortstring", check_.varying, true);
    declare_type("ansistring", check_.long_string, true);
    declare_type("ansichar", check_.character, true);
    declare_type("pointer", check_.nil, true);
    declare_constant("maxlongint", check_.whole_number(INT32_MAX, {}), true);
    declare_constant("pi", {check_.extended, build_.real(std::numbers::pi)}, true);
    declare_constant("lineending slinebreak", check_.string("\n", {}), true);
    declare_standard("stdout stderr", {.kind = Symbol::Kind::file, .is_turbo = true});
    declare_routines(Standard::Use::turbo);
}

std::vector<Value> Parser::parse_values(const Token& name, std::size_t least, std::size_t most) {
    std::vector<Value> values;
    if (lexer_.accept("(") && !lexer_.accept(")")) {
        do {
            values.push_back(parse_expression());
        } while (values.size() <= most && lexer_.accept(","));
        if (values.size() <= most) {
            lexer_.expect(")");
        }
    }
    if (values.size() < least || values.size() > most) {
        throw CompileError{name.at,
                           fmt::format("{} takes {} {} argument{}", quote(name.spelling),
                                       values.size() < least ? "at least" : "at most",
                                       values.size() < least ? least : most,
                                       (values.size() < least ? least : most) == 1 ? "" : "s")};
    }
    return values;
}

Value Parser::parse_step(const Token& name) {
    const std::vector<Value> values = parse_values(name, 1, 2);
    require_changeable(values[0]);
    const Value variable = pin(values[0]);
    const Value step = values.size() == 2 ? values[1] : check_.whole_number(1, name.at);
    const char* symbol = name.text == "inc" ? "+" : "-";
    if (check_.is_integer(*variable.type)) {
        assign(variable, check_.operate(symbol, variable, step));
    } else if (variable.type->kind == Type::Kind::pointer) {
        assign(variable, check_.advanced(variable, check_.sign(name.text == "dec", step)));
    } else {
        const Value number{check_.integer, Checker::ordinal(variable), variable.at};
        assign(variable, check_.cast(check_.operate(symbol, number, step), variable.type));
    }
    return {};
}

Value Parser::parse_exit(const Token& name) {
    for (const Value& value : parse_values(name, 0, block_->result != nullptr ? 1 : 0)) {
        assign(variable_of(*block_->result, name.at), value);
    }
    block_->exit = block_->exit ? block_->exit : build_.labels();
    emit_jump(*block_->exit);
    return {};
}

/// No machine but the x86 has exit codes, so any but 0 is a fault.
Value Parser::parse_halt(const Token& name) {
    for (const Value& code : parse_values(name, 0, 1)) {
        dialect().require("exit codes", name.at);
        fail_unless(check_.relate(Relation::equal, code, check_.whole_number(0, name.at)).expr,
                    Failure::error_exit);
    }
    evaluate(build_.call({.primitive = Primitive::halt}));
    return {};
}

void Parser::fail_unless(const Expr* condition, Failure failure) {
    const Label holds = build_.labels();
    emit_branch(condition, true, holds);
    emit({.kind = Statement::Kind::fail, .failure = failure});
    emit_label(holds);
}

Value Parser::parse_assert(const Token& name) {
    const Expr* condition = Checker::ordinal(parse_values(name, 1, 2)[0], check_.boolean);
    if (dialect().checks_assertions()) {
        fail_unless(condition, Failure::assertion);
    }
    return {};
}

Value Parser::parse_assigned(const Token& /*name*/) {
    return check_.relate(Relation::unequal, parse_only_argument(),
                         {check_.nil, build_.constant(0, Bank::address)});
}

Value Parser::parse_set_change(const Token& name) {
    const std::vector<Value> values = parse_values(name, 2, 2);
    require_changeable(values[0]);
    if (values[0].type->kind != Type::Kind::set) {
        Checker::mismatch(values[0], "a set");
    }
    evaluate(check_.call_library(
        name.text == "include" ? "setadd" : "setremove",
        {values[0].expr, check_.assignable(values[1], values[0].type->element)}));
    return {};
}

/// str(x:width:places, s) writes to a string.
Value Parser::parse_str(const Token& /*name*/) {
    lexer_.expect("(");
    const Expr* call = parse_format(parse_expression(), true);
    lexer_.expect(",");
    const Value target = parse_variable();
    lexer_.expect(")");
    const Value text = check_.variable({block_->temporaries.block(check_.varying->bytes)},
                                       check_.varying, target.at);
    evaluate(check_.call_library("selectstring", {text.expr}));
    evaluate(call);
    evaluate(check_.call_library("selectconsole", {}));
    assign(target, text);
    return {};
}

/// val(s, x, code) sets the code to 0, or to the place of the first bad character.
Value Parser::parse_val(const Token& name) {
    const std::vector<Value> values = parse_values(name, 2, 3);
    const Type* type = values[1].type->is_real() ? check_.real : check_.int64;
    const Value number =
        check_.variable({block_->temporaries.block(type->bytes)}, type, values[1].at);
    const Expr* code = keep(check_.call_library(
        type->is_real() ? "realofstring" : "longofstring",
        {check_.as_varying(values[0]), build_.address(Checker::place_of(number))}));
    for (std::size_t index = 1; index < values.size(); ++index) {
        require_changeable(values[index]);
        assign(values[index], index == 1 ? number : Value{check_.integer, code, values[index].at});
    }
    return {};
}

/// format(pattern, [a, b]) fills in one value at a time.
Value Parser::parse_format_call(const Token& /*name*/) {
    lexer_.expect("(");
    const Expr* state =
        build_.address({block_->temporaries.block(library_names_.at("formatting").type->bytes)});
    Value text{check_.long_string,
               check_.call_library("beginformat", {state, check_.as_varying(parse_expression())})};
    lexer_.expect(",");
    lexer_.expect("[");
    for (bool is_first = true; !lexer_.is("]") && (is_first || lexer_.accept(","));
         is_first = false) {
        const Value value = parse_expression();
        const Type* type = value.type->is_real()            ? check_.real
                           : check_.is_integer(*value.type) ? check_.int64
                                                            : check_.varying;
        text.expr = check_.call_library(type->is_real()    ? "formatreal"
                                        : type->is_varying ? "formatstring"
                                                           : "formatlong",
                                        {text.expr, check_.assignable(value, type)});
        text = limited(text);
    }
    lexer_.expect("]");
    lexer_.expect(")");
    return {text.type, check_.call_library("endformat", {text.expr})};
}

} // namespace callsim::pascal
