// Calls of procedures and functions, and their arguments.

#include "callsim/toolchain/pascal/front/parser.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <climits>

namespace callsim::pascal {
namespace {

/// How badly a value suits a parameter; nothing if it does not.
std::optional<unsigned> misfit(const Checker& check, const Value& value,
                               const Signature::Parameter& parameter) {
    if (parameter.type == nullptr) {
        return std::nullopt;
    }
    const Type& from = *value.type;
    const Type& to = *parameter.type;
    if (are_same(&from, &to) ||
        (to.kind == Type::Kind::open && from.is_array() && are_same(from.element, to.element))) {
        return 0;
    }
    if (parameter.mode == Signature::Mode::variable) {
        return std::nullopt;
    }
    if (check.is_integer(from) && check.is_integer(to)) {
        const bool is_known = value.expr->is_constant();
        // The result of arithmetic counts as having 64 bits, whatever the word has.
        const Type& range = &from == check.integer ? *check.int64 : from;
        const bool fits = (is_known ? value.expr->value : range.low) >= to.low &&
                          (is_known ? value.expr->value : range.high) <= to.high;
        return !fits ? 3 : to.is_wide() ? 2 : 1;
    }
    if (to.is_ordinal()              ? from.host == to.host
        : to.kind == Type::Kind::set ? from.kind == to.kind
                                     : to.is_pointer() && &from == check.nil) {
        return 1;
    }
    const bool is_converted =
        to.is_real() ? check.is_integer(from) : to.is_varying && check.is_text(from);
    return is_converted ? std::optional{4U} : std::nullopt;
}

} // namespace

/// The globals are static, so the outermost procedures need no link.
const Expr* Parser::link_for(const Procedure& callee) {
    return callee.level > 1 ? build_.frame(callee.parent) : build_.constant(0, Bank::address);
}

Parser::OpenCall Parser::begin_call(const Symbol& routine, Position at) {
    if (routine.kind != Symbol::Kind::routine) {
        return {
            {.code = build_.load(routine.variable), .link = build_.load(routine.link), .at = at}};
    }
    note_mention(*routine.procedure, at);
    if (routine.is_turbo && routine.procedure->name == "randomize") {
        warn(at, "randomize does nothing, so that every run is the same");
    }
    if (routine.is_turbo && routine.procedure->name == "paramstr") {
        warn(at, "a program has no name and no arguments here, so paramstr is empty");
    }
    return {{.callee = routine.procedure, .link = link_for(*routine.procedure), .at = at}};
}

Value Parser::parse_call(const Symbol& routine, const Token& name) {
    return routine.overload != nullptr
               ? parse_overloaded_call(routine, name)
               : parse_arguments(begin_call(routine, name.at), *routine.signature, name);
}

Value Parser::parse_indirect_call(const Value& routine) {
    const Call call{.code = build_.check_nonzero(routine.expr, Failure::nil),
                    .link = build_.constant(0, Bank::address),
                    .at = routine.at};
    return parse_arguments({call}, *routine.type->signature,
                           {.spelling = "this routine", .at = routine.at});
}

Value Parser::parse_arguments(OpenCall open, const Signature& signature, const Token& name) {
    const bool is_variadic = signature.is_variadic();
    const std::size_t fixed = signature.parameters.size() - (is_variadic ? 1 : 0);
    const auto miscount = [&](Position at) {
        return CompileError{at, fmt::format("{} takes {}{} argument{}", quote(name.spelling),
                                            is_variadic ? "at least " : "", fixed,
                                            fixed == 1 ? "" : "s")};
    };
    std::size_t count = 0;
    if (lexer_.accept("(") && !lexer_.accept(")")) {
        do {
            if (count == fixed && !is_variadic) {
                throw miscount(lexer_.at());
            }
            if (count == limits::arguments) {
                throw CompileError{lexer_.at(), fmt::format("a call is limited to {} arguments",
                                                            limits::arguments)};
            }
            parse_argument(signature.parameters[std::min(count++, fixed)], open);
        } while (lexer_.accept(","));
        lexer_.expect(")");
    }
    for (; count < fixed; ++count) {
        const Signature::Parameter& parameter = signature.parameters[count];
        if (parameter.otherwise == nullptr) {
            throw miscount(name.at);
        }
        pass(*parameter.otherwise, parameter, open);
    }
    return finish_call(std::move(open), signature);
}

Value Parser::parse_overloaded_call(const Symbol& routine, const Token& name) {
    const std::vector<Value> arguments = parse_values(name, 0, limits::arguments);
    const Symbol* best = nullptr;
    unsigned least = UINT_MAX;
    for (const Symbol* each = &routine; each != nullptr; each = each->overload) {
        const auto& parameters = each->signature->parameters;
        std::optional<unsigned> sum =
            parameters.size() == arguments.size() ? std::optional{0U} : std::nullopt;
        for (std::size_t index = 0; sum && index < arguments.size(); ++index) {
            const auto cost = misfit(check_, arguments[index], parameters[index]);
            sum = cost ? std::optional{*sum + *cost} : std::nullopt;
        }
        if (sum && *sum <= least) {
            least = *sum;
            best = each;
        }
    }
    if (best == nullptr) {
        throw CompileError{name.at,
                           fmt::format("no {} takes these arguments", quote(name.spelling))};
    }
    OpenCall open = begin_call(*best, name.at);
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        pass(arguments[index], best->signature->parameters[index], open);
    }
    return finish_call(std::move(open), *best->signature);
}

Value Parser::finish_call(OpenCall open, const Signature& signature) {
    const Position at = open.call.at;
    open.call.is_variadic = signature.is_variadic();
    const Expr* call = check_.call(std::move(open.call), signature.result);
    if (open.write_backs.empty()) {
        return {signature.result, call, at};
    }
    Variable* result =
        signature.result != nullptr ? block_->temporaries.scalar(call->bank) : nullptr;
    const Expr* rest = result != nullptr ? build_.load(result) : build_.constant(0);
    for (Expr& write_back : open.write_backs) {
        write_back.right = rest;
        write_back.bank = rest->bank;
        rest = build_.make(write_back);
    }
    return {signature.result, build_.then(call, rest, result), at};
}

void Parser::parse_argument(const Signature::Parameter& parameter, OpenCall& open) {
    if (parameter.mode == Signature::Mode::routine) {
        parse_routine_argument(*parameter.signature, open.call);
    } else if (parameter.type->kind == Type::Kind::open && lexer_.is("[")) {
        parse_array_argument(*parameter.type, open.call);
    } else {
        pass(parse_value_for(*parameter.type), parameter, open);
    }
}

void Parser::pass(const Value& argument, const Signature::Parameter& parameter, OpenCall& open) {
    const Type& type = *parameter.type;
    if (parameter.mode == Signature::Mode::variable) {
        require_changeable(argument);
    }
    if (type.kind == Type::Kind::open) {
        pass_array(argument, type, open.call);
    } else if (parameter.mode == Signature::Mode::variable) {
        pass_variable(argument, &type, open);
    } else {
        Value lent = argument; // the callee tells a dynamic array if it keeps or changes it
        lent.is_variable = argument.is_variable && type.kind != Type::Kind::dynamic &&
                           parameter.mode != Signature::Mode::constant;
        (parameter.mode == Signature::Mode::extras ? open.call.extras : open.call.arguments)
            .push_back(check_.assignable(lent, &type));
    }
}

void Parser::pass_array(const Value& array, const Type& wanted, Call& call) {
    const Type& type = *array.type;
    if (!type.is_array() || type.is_varying || !are_same(type.element, wanted.element)) {
        Checker::mismatch(array, describe(wanted));
    }
    if (type.kind != Type::Kind::dynamic) {
        call.arguments.insert(call.arguments.end(), {array.expr, check_.length_of(array)});
        return;
    }
    Variable* kept = block_->temporaries.scalar(Bank::address);
    const Value held{&type, build_.load(kept)};
    call.arguments.push_back(build_.then(array.expr, check_.elements_of(held), kept));
    call.arguments.push_back(check_.length_of(held));
}

/// As in [1, 2, 3].
void Parser::parse_array_argument(const Type& wanted, Call& call) {
    std::vector<Value> values;
    for (lexer_.take(); !lexer_.is("]") && (values.empty() || lexer_.accept(","));) {
        if (values.size() == limits::arguments) {
            throw CompileError{
                lexer_.at(), fmt::format("such a list is limited to {} values", limits::arguments)};
        }
        values.push_back(parse_expression());
    }
    lexer_.expect("]");
    const Type& element = *wanted.element;
    Variable* block =
        block_->temporaries.block(target_.whole_words((std::ssize(values) + 1) * wanted.stride()));
    const Expr* address = build_.address({block});
    for (std::int64_t index = std::ssize(values); index-- > 0;) {
        const Place place{
            .variable = block, .offset = index * wanted.stride(), .is_byte = wanted.holds_bytes()};
        const Expr* value = check_.assignable(values[index], &element);
        address = element.is_scalar() ? build_.make({.op = Op::sequence,
                                                     .bank = Bank::address,
                                                     .left = value,
                                                     .right = address,
                                                     .place = place})
                                      : build_.then(check_.copy(place, value, element), address);
    }
    call.arguments.insert(call.arguments.end(), {address, build_.constant(std::ssize(values))});
}

/// A byte of an array is lent as a word, and stored back after the call.
void Parser::pass_variable(const Value& variable, const Type* wanted, OpenCall& open) {
    if (!are_same(variable.type, wanted)) {
        Checker::mismatch(variable, "a variable of the very type " + describe(*wanted));
    }
    const Place place = Checker::place_of(variable);
    if (!place.is_byte) {
        open.call.arguments.push_back(build_.address(place));
        return;
    }
    if (!dialect().packs_every_array()) {
        throw CompileError{variable.at, "a component of a packed array cannot be a var argument"};
    }
    Variable* where = block_->temporaries.scalar(Bank::address);
    Variable* word = block_->temporaries.block(target_.word_bytes);
    const Place byte{.base = build_.load(where), .is_byte = true};
    open.call.arguments.push_back(build_.then(
        build_.address(place),
        build_.then(build_.load(byte, Bank::integer), build_.address({word}), word), where));
    open.write_backs.push_back(
        {.op = Op::sequence, .left = build_.load({word}, Bank::integer), .place = byte});
}

void Parser::parse_routine_argument(const Signature& wanted, Call& call) {
    if (!lexer_.is_name()) {
        lexer_.fail_expecting("the name of a procedure or function");
    }
    const Token name = lexer_.take();
    const Symbol& routine = scopes_.look_up(name);
    if (routine.signature == nullptr || !routine.signature->matches(wanted)) {
        throw CompileError{name.at, quote(name.spelling) +
                                        " is not one of the program's own procedures or functions "
                                        "with the heading that this parameter has"};
    }
    const Call named = begin_call(routine, name.at).call;
    call.arguments.push_back(
        named.code != nullptr
            ? named.code
            : build_.make({.op = Op::procedure, .bank = Bank::address, .procedure = named.callee}));
    call.arguments.push_back(named.link);
}

Value Parser::parse_value_for(const Type& type) {
    if (type.signature == nullptr) {
        return parse_expression();
    }
    const Position at = lexer_.at();
    lexer_.accept("@");
    const Symbol* routine = lexer_.is_name() ? scopes_.find(lexer_.peek().text) : nullptr;
    if (routine == nullptr || routine->kind != Symbol::Kind::routine ||
        !routine->signature->matches(*type.signature)) {
        return parse_expression();
    }
    if (routine->procedure->level != 1) {
        throw CompileError{at, "a variable cannot hold a nested procedure or function"};
    }
    Call call;
    parse_routine_argument(*type.signature, call);
    return {&type, call.arguments.front(), at};
}

} // namespace callsim::pascal
