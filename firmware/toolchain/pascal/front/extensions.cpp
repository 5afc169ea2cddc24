// Variadic procedures, coroutines, processes, and what only the run-time library may use.

#include "callsim/toolchain/pascal/front/parser.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::pascal {
namespace {

/// A routine that is one primitive. A parameter of a synchronising type is a var parameter.
struct PrimitiveRoutine {
    std::string_view name;
    Primitive primitive;
    std::vector<std::string_view> parameters;
    std::string_view result{};
};

const PrimitiveRoutine& primitive_named(std::string_view name) {
    static const std::vector<PrimitiveRoutine> all = {
        {"halt", Primitive::halt, {}},
        {"putcharacter", Primitive::put_character, {"char"}},
        {"putconsole", Primitive::put_character, {"char"}},
        {"getconsole", Primitive::get_character, {}, "integer"},
        {"getcharacter", Primitive::get_character, {}, "integer"},
        {"heapstart", Primitive::heap_start, {}, "address"},
        {"heapend", Primitive::heap_end, {}, "address"},
        {"switchcontext", Primitive::transfer, {"address", "address"}},
        {"yield", Primitive::yield, {}},
        {"wait", Primitive::wait, {"semaphore"}},
        {"signal", Primitive::signal, {"semaphore"}},
        {"lock", Primitive::lock, {"spinlock"}},
        {"unlock", Primitive::unlock, {"spinlock"}},
        {"take", Primitive::take, {"monitor"}},
        {"give", Primitive::give, {"monitor"}},
        {"await", Primitive::await, {"monitor", "condition"}},
        {"notify", Primitive::notify, {"monitor", "condition"}},
        {"send", Primitive::send, {"channel", "integer"}},
        {"receive", Primitive::receive, {"channel"}, "integer"},
    };
    return *std::ranges::find(all, name, &PrimitiveRoutine::name);
}

} // namespace

void Parser::declare_extensions() {
    extension_types_ = {
        {"char", check_.character},
        {"integer", check_.integer},
        {"address", check_.nil},
        {"coroutine", check_.add({Type::Kind::pointer, "coroutine", target_.word_bytes})}};
    declare_standard("coroutine",
                     {.kind = Symbol::Kind::type, .type = extension_types_["coroutine"]});

    const std::string why_not =
        target_.has_processes
            ? ""
            : fmt::format("{} has no processes; they run on samson", target_.machine);
    declare_routines(Standard::Use::processes, why_not);
    constexpr std::int64_t largest_object = 32;
    for (const char* name : {"semaphore", "spinlock", "monitor", "condition", "channel"}) {
        Type* type = check_.add({Type::Kind::record, name, largest_object});
        type->has_reals = true; // for the alignment
        extension_types_[name] = type;
        declare_standard(name,
                         {.kind = why_not.empty() ? Symbol::Kind::type : Symbol::Kind::unavailable,
                          .type = type,
                          .reason = why_not});
    }
}

void Parser::declare_intrinsics() {
    declare_routines(Standard::Use::library);
    declare_standard("address", {.kind = Symbol::Kind::type, .type = check_.nil});
    const auto constant = [this](std::string_view name, auto value) {
        declare_standard(name, {.kind = Symbol::Kind::constant,
                                .type = check_.integer,
                                .value = build_.constant(static_cast<std::int64_t>(value))});
    };
    constant("wordbytes", target_.word_bytes);
    constant("outofrange", Failure::range);
    constant("badindex", Failure::index);
    constant("heapfull", Failure::heap);
    constant("disposednil", Failure::disposed);
    constant("badnumber", Failure::number);
    constant("endofinput", Failure::end_of_input);
    constant("undefined", Failure::domain);
    constant("overflow", Failure::overflow);
    constant("realoverflow", Failure::real_overflow);
    constant("zerodivisor", Failure::division);
    constant("badmodulus", Failure::modulus);
    constant("wrongmode", Failure::file_mode);
    constant("badformat", Failure::format);
    constant("longstring", Failure::long_string);
}

Value Parser::parse_length(const Token& name) {
    lexer_.expect("(");
    const Symbol* extras = lexer_.is_name() ? scopes_.find(lexer_.peek().text) : nullptr;
    if (extras != nullptr && extras->kind == Symbol::Kind::extras) {
        lexer_.take();
        lexer_.expect(")");
        return {check_.integer, build_.load(extras->procedure->extra_count)};
    }
    dialect().require("length of a string or an array", name.at);
    const Value value = parse_expression();
    lexer_.expect(")");
    if (!value.type->is_array() && !check_.is_text(*value.type)) {
        Checker::mismatch(value, "a string or an array");
    }
    return {check_.integer, value.type->is_array() ? check_.length_of(value) : build_.constant(1)};
}

/// newcoroutine(body, words) and start(body, words).
Value Parser::parse_start(const Token& name) {
    lexer_.expect("(");
    const Token body = lexer_.expect_name();
    const Symbol& routine = scopes_.look_up(body);
    if (routine.kind != Symbol::Kind::routine || routine.procedure->level != 1 ||
        !routine.signature->matches({})) {
        throw CompileError{body.at,
                           "expected a procedure that is not nested and has no parameters"};
    }
    lexer_.expect(",");
    const Expr* words = parse_ordinal(check_.integer);
    lexer_.expect(")");

    constexpr std::int64_t least_words = 64;
    words = build_.check(words, least_words, target_.maxint() / target_.word_bytes, Failure::range);
    const Expr* code =
        build_.make({.op = Op::procedure, .bank = Bank::address, .procedure = routine.procedure});
    const Primitive primitive = name.text == "start" ? Primitive::spawn : Primitive::create;
    Variable* size = block_->temporaries.scalar(Bank::integer);
    const auto begin = [&](const Expr* area) {
        const Expr* bytes =
            build_.binary(Op::multiply, build_.load(size), build_.constant(target_.word_bytes));
        return build_.then(build_.call({.primitive = primitive, .arguments = {area, bytes, code}}),
                           area);
    };
    const Expr* area = build_.then(
        words, check_.once(check_.call_library("allocate", {build_.load(size)}), begin), size);
    if (primitive == Primitive::spawn) {
        evaluate(area);
    }
    return {extension_types_["coroutine"], area};
}

Value Parser::parse_coroutine_routine(const Token& name) {
    const Type* coroutine = extension_types_["coroutine"];
    const bool is_native = target_.has_processes;
    if (name.text == "current") {
        return {coroutine, is_native ? build_.call({.primitive = Primitive::self,
                                                    .has_result = true,
                                                    .result = Bank::address})
                                     : check_.call_library("currentcoroutine", {})};
    }
    const Expr* other =
        build_.check_nonzero(check_.assignable(parse_only_argument(), coroutine), Failure::nil);
    evaluate(is_native ? build_.call({.primitive = Primitive::resume, .arguments = {other}})
                       : check_.call_library("transferto", {other}));
    return {};
}

Value Parser::parse_primitive(const Token& name) {
    const PrimitiveRoutine& routine = primitive_named(name.text);
    const Type* result = routine.result.empty() ? nullptr : extension_types_[routine.result];
    OpenCall open{{.primitive = routine.primitive}};
    for (const std::string_view parameter : routine.parameters) {
        lexer_.expect(open.call.arguments.empty() ? "(" : ",");
        const Type* type = extension_types_[parameter];
        const auto mode = type->is_scalar() ? Signature::Mode::value : Signature::Mode::variable;
        parse_argument({{}, {}, {}, mode, type}, open);
    }
    if (!routine.parameters.empty()) {
        lexer_.expect(")");
    }
    const Expr* expr = check_.call(std::move(open.call), result);
    if (result == nullptr) {
        evaluate(expr);
    }
    return {result, expr};
}

/// pointerto turns an integer into an address. addressof gives a variable's address, or a
/// pointer's value, as an integer.
Value Parser::parse_intrinsic(const Token& name) {
    lexer_.expect("(");
    const Value first = parse_expression();
    const Expr* second = lexer_.accept(",") ? parse_ordinal(check_.integer) : nullptr;
    lexer_.expect(")");
    if (name.text == "fail") {
        emit({.kind = Statement::Kind::fail, .failure = static_cast<Failure>(first.expr->value)});
        return {};
    }
    if (name.text == "pointerto") {
        return {check_.nil, build_.unary(Op::convert, first.expr, Bank::address)};
    }
    if (name.text == "addressof") {
        const Expr* address =
            first.type->is_pointer() ? first.expr : build_.address(Checker::place_of(first));
        return {check_.integer, build_.unary(Op::convert, address, Bank::integer)};
    }
    const Op op = name.text == "bitand"   ? Op::bit_and
                  : name.text == "bitor"  ? Op::bit_or
                  : name.text == "bitxor" ? Op::bit_xor
                                          : Op::shift_right;
    return {check_.integer, build_.binary(op, first.expr, second)};
}

} // namespace callsim::pascal
