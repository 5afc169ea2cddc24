// Procedures and functions, and their calls.

#include "callsim/toolchain/pascal/front/dialects.hpp"
#include "callsim/toolchain/pascal/front/parser.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <utility>

namespace callsim::pascal {

using Mode = Signature::Mode;

void Parser::parse_routine() {
    const bool is_function = lexer_.take().text == "function";
    const Token name = lexer_.expect_name();
    if (lexer_.is(".")) {
        refuse_foreign_syntax("class", name.at);
    }
    Symbol* routine = scopes_.find_in_block(name.text);
    if (routine == nullptr || !routine->is_forward) {
        routine = &declare_routine(name, parse_signature(is_function));
    } else if (!lexer_.is(";")) {
        const Signature* repeated = parse_signature(is_function);
        if (!repeated->matches(*routine->signature)) {
            throw CompileError{name.at, "this heading differs from the forward declaration"};
        }
        routine->signature = repeated;
    }
    lexer_.expect(";");
    routine->is_forward = lexer_.is_name("forward");
    if (routine->is_forward) {
        lexer_.take();
        return lexer_.expect(";");
    }

    Procedure& inner = *routine->procedure;
    Block block{inner, {build_, inner}};
    Block* outer = std::exchange(block_, &block);
    check_.temporaries = &block.temporaries;
    scopes_.open();
    statement_at_ = inner.at = name.at;
    for (const Signature::Parameter& parameter : routine->signature->parameters) {
        declare_parameter(parameter);
    }
    if (const Type* result = routine->signature->result) {
        inner.result = add_variable(name, *result);
    }
    parse_declarations();
    parse_body();
    scopes_.close();
    block_ = outer;
    check_.temporaries = &outer->temporaries;
    lexer_.expect(";");
}

Symbol& Parser::declare_routine(const Token& name, const Signature* signature) {
    if (procedure().level == limits::procedure_levels) {
        throw CompileError{name.at, fmt::format("the nesting of procedures is limited to {} levels",
                                                limits::procedure_levels)};
    }
    Procedure& inner = program_.procedure_store.emplace_back(
        Procedure{.name = std::string{name.spelling},
                  .id = static_cast<unsigned>(program_.procedures.size()),
                  .at = name.at,
                  .parent = &procedure(),
                  .level = procedure().level + 1});
    program_.procedures.push_back(&inner);
    Symbol& symbol = scopes_.declare(
        name, {.kind = Symbol::Kind::routine, .procedure = &inner, .signature = signature});
    block_->routines.push_back(&symbol);
    return symbol;
}

const Signature* Parser::parse_signature(bool is_function) {
    const Nested nested{*this};
    Signature& signature = signatures_.emplace_back();
    if (lexer_.accept("(") && !lexer_.accept(")")) {
        do {
            parse_parameters(signature);
        } while (!signature.is_variadic() && lexer_.accept(";"));
        lexer_.expect(")");
    }
    if (is_function) {
        lexer_.expect(":");
        const Position at = lexer_.at();
        signature.result = parse_type_name();
        if (!signature.result->is_scalar()) {
            refuse_feature("functions whose result is an array, a record or a set", at);
        }
    }
    return &signature;
}

void Parser::parse_parameters(Signature& signature) {
    const auto add = [&](const Token& name, Mode mode, const Type* type, const Signature* inner) {
        if (signature.parameters.size() == limits::arguments) {
            throw CompileError{
                name.at, fmt::format("a procedure is limited to {} parameters", limits::arguments)};
        }
        signature.parameters.push_back(
            {name.text, std::string{name.spelling}, name.at, mode, type, inner});
    };
    if (lexer_.is("procedure") || lexer_.is("function")) {
        const bool is_function = lexer_.take().text == "function";
        const Token name = lexer_.expect_name();
        return add(name, Mode::routine, nullptr, parse_signature(is_function));
    }
    if (lexer_.is("const")) {
        refuse_feature("const parameters", lexer_.at());
    }
    Mode mode = lexer_.accept("var") ? Mode::variable : Mode::value;
    const std::vector<Token> names = parse_names();
    if (names[0].text == "out" && lexer_.is_name()) {
        refuse_feature("out parameters", names[0].at);
    }
    lexer_.expect(":");
    const Type* type = parse_parameter_type();
    if (lexer_.is("=")) {
        refuse_feature("default values of parameters", lexer_.at());
    }
    if (lexer_.accept("...")) {
        if (mode != Mode::value || names.size() != 1 || !type->is_scalar()) {
            throw CompileError{names[0].at, "\"...\" follows one value parameter, the last, whose "
                                            "type is ordinal, real or a pointer"};
        }
        mode = Mode::extras;
    }
    for (const Token& name : names) {
        add(name, mode, type, nullptr);
    }
}

const Type* Parser::parse_parameter_type() {
    const Position at = lexer_.at();
    if (lexer_.accept("packed") || lexer_.accept("array")) {
        if (lexer_.is("of")) {
            refuse_feature("open array parameters", at);
        }
        throw CompileError{at, "conformant array parameters (ISO level 1) are not supported; give "
                               "the array's type a name"};
    }
    return parse_type_name();
}

Variable* Parser::add_parameter(const std::string& name, Bank bank) {
    return procedure().parameters.emplace_back(build_.variable({.name = name,
                                                                .owner = &procedure(),
                                                                .bytes = build_.bytes_of(bank),
                                                                .bank = bank,
                                                                .is_parameter = true}));
}

void Parser::declare_parameter(const Signature::Parameter& parameter) {
    const Token name{Token::Kind::name, parameter.name, parameter.spelling, parameter.at};
    Symbol symbol{.kind = Symbol::Kind::variable, .type = parameter.type};
    if (parameter.mode == Mode::routine) {
        symbol.kind = Symbol::Kind::routine_parameter;
        symbol.signature = parameter.signature;
        symbol.variable = add_parameter(parameter.spelling, Bank::address);
        symbol.link = add_parameter(parameter.spelling + ".link", Bank::address);
    } else if (parameter.mode == Mode::extras) {
        symbol.kind = Symbol::Kind::extras;
        symbol.procedure = &procedure();
        const bool is_local = target_.stacks_extras;
        const std::string count = parameter.spelling + ".length";
        procedure().extras = is_local ? add_variable(name, *check_.nil)
                                      : add_parameter(parameter.spelling, Bank::address);
        procedure().extra_count = is_local ? add_variable({.spelling = count}, *check_.integer)
                                           : add_parameter(count, Bank::integer);
    } else if (parameter.mode == Mode::variable) {
        symbol.kind = Symbol::Kind::reference;
        symbol.variable = add_parameter(parameter.spelling, Bank::address);
    } else if (parameter.type->is_scalar()) {
        symbol.variable = add_parameter(parameter.spelling, parameter.type->bank());
    } else {
        // The caller passes the address, and the callee makes the copy.
        Variable* original = add_parameter(parameter.spelling + ".address", Bank::address);
        symbol.variable = add_variable(name, *parameter.type);
        evaluate(check_.copy({symbol.variable}, build_.load(original), *parameter.type));
    }
    scopes_.declare(name, symbol);
}

/// The globals are static, so the outermost procedures need no link.
const Expr* Parser::link_for(const Procedure& callee) {
    return callee.level > 1 ? build_.frame(callee.parent) : build_.constant(0, Bank::address);
}

Value Parser::parse_call(const Symbol& routine, const Token& name) {
    const Signature& signature = *routine.signature;
    const bool is_direct = routine.kind == Symbol::Kind::routine;
    Call call{.callee = is_direct ? routine.procedure : nullptr,
              .code = is_direct ? nullptr : build_.load(routine.variable),
              .link = is_direct ? link_for(*routine.procedure) : build_.load(routine.link),
              .is_variadic = signature.is_variadic(),
              .has_result = signature.result != nullptr,
              .result = signature.result != nullptr ? signature.result->bank() : Bank::integer,
              .at = name.at};
    const std::size_t fixed = signature.parameters.size() - (call.is_variadic ? 1 : 0);
    const auto miscount = [&](Position at) {
        return CompileError{at, fmt::format("{} takes {}{} argument{}", quote(name.spelling),
                                            call.is_variadic ? "at least " : "", fixed,
                                            fixed == 1 ? "" : "s")};
    };
    std::size_t count = 0;
    if (lexer_.accept("(") && !lexer_.accept(")")) {
        do {
            if (count == fixed && !call.is_variadic) {
                throw miscount(lexer_.at());
            }
            if (count == limits::arguments) {
                throw CompileError{lexer_.at(), fmt::format("a call is limited to {} arguments",
                                                            limits::arguments)};
            }
            parse_argument(signature.parameters[std::min(count++, fixed)], call);
        } while (lexer_.accept(","));
        lexer_.expect(")");
    }
    if (count == 0 && fixed != 0 && routine.procedure == &block_->procedure &&
        signature.result != nullptr) {
        refuse_feature("reading of a function's result by its name", name.at);
    }
    if (count < fixed) {
        throw miscount(name.at);
    }
    return {signature.result, build_.call(std::move(call)), name.at};
}

void Parser::parse_argument(const Signature::Parameter& parameter, Call& call) {
    if (parameter.mode == Mode::routine) {
        return parse_routine_argument(*parameter.signature, call);
    }
    if (parameter.mode != Mode::variable) {
        (parameter.mode == Mode::extras ? call.extras : call.arguments)
            .push_back(check_.assignable(parse_expression(), parameter.type));
        return;
    }
    const Value variable = parse_variable();
    if (variable.type != parameter.type) {
        Checker::mismatch(variable, "a variable of the very type " + describe(*parameter.type));
    }
    const Place place = Checker::place_of(variable);
    if (place.is_byte) {
        throw CompileError{variable.at, "a component of a packed array cannot be a var argument"};
    }
    call.arguments.push_back(build_.address(place));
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
    const bool is_direct = routine.kind == Symbol::Kind::routine;
    call.arguments.push_back(is_direct ? build_.make({.op = Op::procedure,
                                                      .bank = Bank::address,
                                                      .procedure = routine.procedure})
                                       : build_.load(routine.variable));
    call.arguments.push_back(is_direct ? link_for(*routine.procedure) : build_.load(routine.link));
}

} // namespace callsim::pascal
