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
        {"get put page reset rewrite", &Parser::parse_file_routine, false},
        {"eof eoln", &Parser::parse_file_routine, true},
        {"halt", &Parser::parse_halt, false},
        {"length", &Parser::parse_length, true},
        {"newcoroutine", &Parser::parse_start, true},
        {"current", &Parser::parse_coroutine_routine, true},
        {"transfer", &Parser::parse_coroutine_routine, false},
        {"start", &Parser::parse_start, false, Standard::Use::processes},
        {"yield wait signal lock unlock take give await notify send", &Parser::parse_primitive,
         false, Standard::Use::processes},
        {"receive", &Parser::parse_primitive, true, Standard::Use::processes},
        {"putcharacter putconsole switchcontext", &Parser::parse_primitive, false,
         Standard::Use::library},
        {"getcharacter getconsole heapstart heapend", &Parser::parse_primitive, true,
         Standard::Use::library},
        {"bitand bitor bitxor shiftright pointerto addressof", &Parser::parse_intrinsic, true,
         Standard::Use::library},
        {"fail", &Parser::parse_intrinsic, false, Standard::Use::library},
        {"inc dec", &Parser::parse_step, false, Standard::Use::turbo},
        {"exit", &Parser::parse_exit, false, Standard::Use::turbo},
        {"break continue", &Parser::parse_loop_exit, false, Standard::Use::turbo},
        {"assert", &Parser::parse_assert, false, Standard::Use::turbo},
        {"assigned", &Parser::parse_assigned, true, Standard::Use::turbo},
        {"include exclude", &Parser::parse_set_change, false, Standard::Use::turbo},
        {"str", &Parser::parse_str, false, Standard::Use::turbo},
        {"val", &Parser::parse_val, false, Standard::Use::turbo},
        {"format", &Parser::parse_format_call, true, Standard::Use::turbo},
        {"low high", &Parser::parse_bound, true, Standard::Use::turbo},
        {"sizeof", &Parser::parse_size, true, Standard::Use::turbo},
        {"setlength", &Parser::parse_setlength, false, Standard::Use::turbo},
        {"concat copy", &Parser::parse_string_routine, true, Standard::Use::turbo},
        {"insert delete", &Parser::parse_string_routine, false, Standard::Use::turbo},
        {"fillchar", &Parser::parse_fill, false, Standard::Use::turbo},
        {"move", &Parser::parse_move, false, Standard::Use::turbo},
        {"close flush", &Parser::parse_file_routine, false, Standard::Use::turbo},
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
                 .reason = why_not,
                 .is_turbo = use == Standard::Use::turbo});
        }
    }
}

void Parser::declare_type(std::string_view names, const Type* type, bool is_turbo) {
    declare_standard(names, {.kind = Symbol::Kind::type, .type = type, .is_turbo = is_turbo});
}

void Parser::declare_constant(std::string_view name, const Value& value, bool is_turbo) {
    declare_standard(name, {.kind = Symbol::Kind::constant,
                            .type = value.type,
                            .value = value.expr,
                            .is_turbo = is_turbo});
}

void Parser::declare_standard_names() {
    const unsigned bits = dialect().integer_bits();
    const std::int64_t half = std::int64_t{1} << std::max(bits, 1U) >> 1;
    const Type* integer =
        bits == 0 ? check_.integer : check_.integers(-half, half - 1, "integer", true);
    const bool is_word_enough = !dialect().has_turbo_features() && target_.word_bytes >= 4;
    declare_type("integer", integer);
    declare_type("longint", is_word_enough ? check_.integer
                                           : check_.integers(INT32_MIN, INT32_MAX, "longint",
                                                             dialect().has_turbo_features()));
    declare_type("boolean", check_.boolean);
    declare_type("char", check_.character);
    declare_type("real", check_.real);
    if (library_names_.contains("filerecord")) {
        declare_type("text", text_type());
    }
    declare_constant("false", {check_.boolean, build_.constant(0)});
    declare_constant("true", {check_.boolean, build_.constant(1)});
    declare_constant("maxint", check_.whole_number(integer->high, {}));
    declare_standard("input output", {.kind = Symbol::Kind::file});
    declare_routines(Standard::Use::anywhere);
    declare_extensions();
    if (dialect().has_turbo_features()) {
        declare_turbo_names();
    }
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
    Value argument = parse_only_argument();
    if (argument.type->is_wide() && name.text != "chr") {
        const Value one = check_.whole_number(1, name.at);
        return name.text == "ord" ? check_.sign(false, argument)
               : name.text == "odd"
                   ? check_.relate(Relation::unequal,
                                   check_.operate("mod", argument, check_.whole_number(2, name.at)),
                                   check_.whole_number(0, name.at))
                   : check_.operate(name.text == "succ" ? "+" : "-", argument, one);
    }
    argument = check_.narrowed(argument);
    if (name.text == "ord") {
        return {check_.integer, Checker::ordinal(argument)};
    }
    if (name.text == "chr" && dialect().is_turbo() && dialect().wraps_integers()) {
        Checker::ordinal(argument, check_.integer);
        return check_.cast(argument, check_.character);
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
    Value number = check_.sign(false, parse_only_argument());
    if (name.text == "sqr") {
        const Type* type = number.type;
        const Expr* square = check_.once(number.expr, [&](const Expr* kept) {
            const Value product = check_.operate("*", {number.type, kept}, {number.type, kept});
            type = product.type;
            return product.expr;
        });
        return {type, square};
    }
    if (number.type->is_real()) {
        return check_.real_function("abs", number);
    }
    if (number.expr->is_constant() && dialect().is_turbo()) {
        return check_.sign(number.expr->value < 0, number);
    }
    return {number.type,
            number.type->is_wide()
                ? check_.call_library("wideabs", {check_.as_wide(number)})
                : build_.unary(Op::absolute, number.expr, Bank::integer, check_.has_checks)};
}

Value Parser::parse_real_function(const Token& name) {
    if (is_in_program_ && !first_sine_ && (name.text == "sin" || name.text == "cos")) {
        first_sine_ = name.at;
    }
    return check_.real_function(name.text, parse_only_argument());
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
        const bool is_managed = pointer.type->element->is_managed();
        const Value pinned = is_managed ? pin(pointer) : pointer;
        assign(pinned, {check_.nil, check_.call_library("allocate", {words})});
        if (is_managed) {
            prepare(check_.dereference(pinned));
        }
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
    const auto element = [&](const Value& array, const Expr* first) {
        return check_.element(
            array, {array.type->index,
                    build_.binary(Op::add, build_.load(counter), first, check_.has_checks)});
    };
    const Value in_whole = element(whole, start);
    const Value in_part = element(part, build_.constant(tight.type->low));
    emit_for(counter, build_.constant(0), build_.constant(tight.type->high - tight.type->low), 1,
             [&] { assign(packs ? in_part : in_whole, packs ? in_whole : in_part); });
    return {};
}

} // namespace callsim::pascal
