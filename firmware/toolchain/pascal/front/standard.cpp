// The standard's predefined names, but for input and output.

#include "callsim/toolchain/pascal/front/parser.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::pascal {

std::span<const Parser::Standard> Parser::standards() {
    static constexpr Standard all[] = {
        {"ord chr succ pred odd", &Parser::parse_ordinal_function, true},
        {"abs sqr", &Parser::parse_numeric_function, true},
        {"trunc round sqrt sin cos exp ln arctan", &Parser::parse_real_function, true},
        {"new dispose", &Parser::parse_allocation, false},
        {"pack unpack", &Parser::parse_packing, false},
        {"write writeln", &Parser::parse_write, false},
        {"read readln", &Parser::parse_read, false},
        {"get put page", &Parser::parse_file_routine, false},
        {"eof eoln", &Parser::parse_file_routine, true},
        {"halt", &Parser::parse_primitive, false},
        {"length", &Parser::parse_length, true},
        {"newcoroutine", &Parser::parse_start, true},
        {"current", &Parser::parse_coroutine_routine, true},
        {"transfer", &Parser::parse_coroutine_routine, false},
        {"start", &Parser::parse_start, false, Standard::Use::processes},
        {"yield wait signal lock unlock take give await notify send", &Parser::parse_primitive,
         false, Standard::Use::processes},
        {"receive", &Parser::parse_primitive, true, Standard::Use::processes},
        {"putcharacter switchcontext", &Parser::parse_primitive, false, Standard::Use::library},
        {"getcharacter heapstart heapend", &Parser::parse_primitive, true, Standard::Use::library},
        {"bitand bitor bitxor shiftright pointerto addressof", &Parser::parse_intrinsic, true,
         Standard::Use::library},
        {"fail", &Parser::parse_intrinsic, false, Standard::Use::library},
    };
    return all;
}

void Parser::declare_standard(std::string_view names, const Symbol& symbol) {
    while (!names.empty()) {
        const std::string_view name = names.substr(0, names.find(' '));
        scopes_.declare({Token::Kind::name, std::string{name}, name}, symbol);
        names.remove_prefix(std::min(name.size() + 1, names.size()));
    }
}

void Parser::declare_routines(Standard::Use use, const std::string& why_not) {
    for (std::size_t number = 0; number < standards().size(); ++number) {
        if (standards()[number].use == use) {
            declare_standard(
                standards()[number].names,
                {.kind = why_not.empty() ? Symbol::Kind::standard : Symbol::Kind::unavailable,
                 .number = number,
                 .reason = why_not});
        }
    }
}

void Parser::declare_standard_names() {
    const auto type = [this](std::string_view name, const Type* meaning, std::string why_not = {}) {
        declare_standard(name,
                         {.kind = why_not.empty() ? Symbol::Kind::type : Symbol::Kind::unavailable,
                          .type = meaning,
                          .reason = std::move(why_not)});
    };
    const auto constant = [this](std::string_view name, const Type* of, std::int64_t value) {
        declare_standard(
            name, {.kind = Symbol::Kind::constant, .type = of, .value = build_.constant(value)});
    };
    type("integer", check_.integer);
    type("boolean", check_.boolean);
    type("char", check_.character);
    type("real", check_.real, target_.has_reals ? "" : check_.why_no_reals());
    type("longint", check_.integer,
         target_.word_bytes >= 4
             ? ""
             : fmt::format("longint does not fit the 16-bit word of {}", target_.machine));
    constant("false", check_.boolean, 0);
    constant("true", check_.boolean, 1);
    constant("maxint", check_.integer, target_.maxint());
    declare_standard("input output", {.kind = Symbol::Kind::file});
    declare_routines(Standard::Use::anywhere);
    declare_extensions();
}

Value Parser::parse_standard(const Symbol& symbol, const Token& name, bool wants_value) {
    const Standard& standard = standards()[symbol.number];
    if (standard.is_function != wants_value) {
        throw CompileError{name.at, quote(name.spelling) +
                                        (wants_value ? " is a procedure, and has no value"
                                                     : " is a function; its result must be used")};
    }
    Value value = (this->*standard.parse)(name);
    value.at = name.at;
    return value;
}

Value Parser::parse_only_argument() {
    lexer_.expect("(");
    Value value = parse_expression();
    lexer_.expect(")");
    return value;
}

Value Parser::parse_ordinal_function(const Token& name) {
    const Value argument = parse_only_argument();
    if (name.text == "ord") {
        return {check_.integer, Checker::ordinal(argument)};
    }
    if (name.text == "chr") {
        return {check_.character,
                check_.in_range(Checker::ordinal(argument, check_.integer), *check_.character)};
    }
    const Expr* one = build_.constant(1);
    if (name.text == "odd") {
        return {check_.boolean,
                build_.binary(Op::bit_and, Checker::ordinal(argument, check_.integer), one)};
    }
    const Expr* value = Checker::ordinal(argument);
    const Type* host = argument.type->host;
    const Expr* next = build_.binary(name.text == "succ" ? Op::add : Op::subtract, value, one,
                                     check_.has_checks && host == check_.integer);
    return {host, check_.in_range(next, *host)};
}

Value Parser::parse_numeric_function(const Token& name) {
    const Value number = check_.sign(false, parse_only_argument());
    if (name.text == "abs") {
        return {number.type,
                build_.unary(Op::absolute, number.expr, number.expr->bank, check_.has_checks)};
    }
    return {number.type, check_.once(number.expr, [this](const Expr* kept) {
                return build_.binary(Op::multiply, kept, kept, check_.has_checks);
            })};
}

Value Parser::parse_real_function(const Token& name) {
    check_.require_reals(name.at);
    const Expr* number = check_.as_real(parse_only_argument());
    if (name.text == "trunc" || name.text == "round") {
        return {check_.integer, build_.unary(name.text == "round" ? Op::round : Op::convert, number,
                                             Bank::integer)};
    }
    return {check_.real, name.text == "sqrt" ? build_.unary(Op::square_root, number, Bank::real)
                                             : check_.call_library("real" + name.text, {number})};
}

/// A record always gets the room of its largest variant, so the tags are only read.
Value Parser::parse_allocation(const Token& name) {
    const bool is_new = name.text == "new";
    lexer_.expect("(");
    const Value pointer = is_new ? parse_variable() : parse_expression();
    if (pointer.type->kind != Type::Kind::pointer || pointer.type->element == nullptr) {
        Checker::mismatch(pointer, "a pointer");
    }
    while (lexer_.accept(",")) {
        Checker::ordinal(parse_constant());
    }
    lexer_.expect(")");
    const Expr* words = check_.words(*pointer.type->element);
    if (is_new) {
        assign(pointer, {check_.nil, check_.call_library("allocate", {words})});
    } else {
        evaluate(check_.call_library("release", {pointer.expr, words}));
    }
    return {};
}

/// pack(loose, start, tight) and unpack(tight, loose, start).
Value Parser::parse_packing(const Token& name) {
    const bool packs = name.text == "pack";
    std::vector<Value> arguments;
    for (const char* before : {"(", ",", ","}) {
        lexer_.expect(before);
        arguments.push_back(parse_expression());
    }
    lexer_.expect(")");
    const Value& loose = arguments[packs ? 0 : 1];
    const Value& tight = arguments[packs ? 2 : 0];
    if (loose.type->kind != Type::Kind::array || loose.type->is_packed) {
        Checker::mismatch(loose, "an array that is not packed");
    }
    if (!tight.type->is_packed || tight.type->element != loose.type->element) {
        Checker::mismatch(tight, "a packed array of " + describe(*loose.type->element));
    }
    require_changeable(packs ? tight : loose);

    const Value whole = pin(loose);
    const Value part = pin(tight);
    const Expr* start = keep(Checker::ordinal(arguments[packs ? 1 : 2], loose.type->index));
    Variable* counter = block_->temporaries.scalar(Bank::integer);
    Statement loop{.kind = Statement::Kind::loop,
                   .label = build_.labels(3),
                   .left = build_.constant(0),
                   .right = build_.constant(tight.type->high - tight.type->low),
                   .place = {counter}};
    const auto element = [&](const Value& array, const Expr* first) {
        return check_.element(
            array, {array.type->index,
                    build_.binary(Op::add, build_.load(counter), first, check_.has_checks)});
    };
    const Value in_whole = element(whole, start);
    const Value in_part = element(part, build_.constant(tight.type->low));
    emit(loop);
    assign(packs ? in_part : in_whole, packs ? in_whole : in_part);
    loop.kind = Statement::Kind::next;
    emit(loop);
    return {};
}

} // namespace callsim::pascal
