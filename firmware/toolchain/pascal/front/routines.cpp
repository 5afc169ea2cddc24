// The declarations of procedures and functions.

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
    Symbol* routine = lexer_.is(";") ? forward_routine(name, nullptr) : nullptr;
    if (routine == nullptr) {
        const Signature* signature = parse_signature(is_function);
        routine = forward_routine(name, signature);
        routine = routine != nullptr ? routine : &declare_routine(name, signature);
        routine->signature = signature;
    }
    lexer_.expect(";");
    routine->is_forward = parse_directives();
    if (!routine->is_forward) {
        parse_routine_block(*routine, name);
        lexer_.expect(";");
    }
}

/// The one that a heading gives a body to; without a signature it need not repeat its parameters.
Symbol* Parser::forward_routine(const Token& name, const Signature* signature) {
    Symbol* latest = scopes_.find_in_block(name.text);
    for (Symbol* each = latest; each != nullptr; each = each->overload) {
        if (each->is_forward && (signature == nullptr || signature->matches(*each->signature))) {
            return each;
        }
    }
    if (latest != nullptr && latest->is_forward && !dialect().has_turbo_features()) {
        throw CompileError{name.at, "this heading differs from the forward declaration"};
    }
    return nullptr;
}

/// Returns whether they say "forward". The convention is the setting's, whatever they say of it.
bool Parser::parse_directives() {
    constexpr std::string_view ignored = " inline overload far near register cdecl pascal stdcall ";
    bool is_forward = false;
    while (lexer_.is_name("forward") ||
           (lexer_.is_name() &&
            ignored.find(' ' + lexer_.peek().text + ' ') != std::string_view::npos)) {
        if (const Token directive = lexer_.take(); directive.text == "forward") {
            is_forward = true;
        } else {
            dialect().require("procedure directives", directive.at);
        }
        lexer_.expect(";");
    }
    return is_forward;
}

void Parser::parse_routine_block(const Symbol& routine, const Token& name) {
    const Signature& signature = *routine.signature;
    Procedure& inner = *routine.procedure;
    Block block{.procedure = inner, .temporaries = {build_, inner}, .outer = block_};
    block_ = &block;
    check_.temporaries = &block.temporaries;
    statement_at_ = inner.at = name.at;
    scopes_.open();
    if (signature.result != nullptr && !signature.result->is_scalar()) {
        declare_result(*signature.result, name);
    }
    scopes_.open();
    for (const Signature::Parameter& parameter : signature.parameters) {
        declare_parameter(parameter);
    }
    if (signature.result != nullptr && signature.result->is_scalar()) {
        declare_result(*signature.result, name);
    }
    const std::size_t first_statement = inner.body.size();
    parse_declarations();
    parse_body();
    copy_changed_arrays(signature, first_statement);
    scopes_.close();
    scopes_.close();
    block_ = block.outer;
    check_.temporaries = &block_->temporaries;
}

/// A result that no register can hold is written to where a hidden first argument points.
void Parser::declare_result(const Type& type, const Token& name) {
    Symbol& result = results_.emplace_back(
        Symbol{.kind = Symbol::Kind::variable, .type = &type, .is_turbo = true});
    if (type.is_scalar()) {
        result.variable = procedure().result = add_variable(name, type);
    } else {
        result.kind = Symbol::Kind::reference;
        result.variable = add_parameter(std::string{name.spelling} + ".address", Bank::address);
    }
    block_->result = &result;
    prepare(variable_of(result, name.at));
}

/// An array without bounds comes by its address. It needs a copy only if the body may change it.
void Parser::copy_changed_arrays(const Signature& signature, std::size_t first_statement) {
    std::vector<Statement>& body = procedure().body;
    for (const Signature::Parameter& parameter : signature.parameters) {
        const Symbol& symbol = *scopes_.find(parameter.name);
        if (parameter.mode != Mode::value || !symbol.type->is_array() ||
            symbol.type->kind == Type::Kind::array || !changers_.contains(symbol.variable)) {
            continue;
        }
        const Expr* address = build_.load(symbol.variable);
        const Expr* own = nullptr;
        if (symbol.type->kind == Type::Kind::dynamic) {
            own = check_.call_library("share", {address});
        } else {
            const Expr* bytes = build_.binary(Op::multiply, build_.load(symbol.link),
                                              build_.constant(symbol.type->stride()));
            own = check_.call_library("duplicate", {address, bytes});
            body.insert(body.end() - 1, {.kind = Statement::Kind::evaluate,
                                         .at = body.back().at,
                                         .left = check_.call_library("discard", {address, bytes})});
        }
        body.insert(body.begin() + static_cast<std::ptrdiff_t>(first_statement),
                    {.kind = Statement::Kind::store,
                     .at = parameter.at,
                     .left = own,
                     .place = {symbol.variable}});
    }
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
    if (name.at.file != 0 && inner.level == 1) {
        check_.library[inner.name] = &inner;
    }
    if (signature->result != nullptr && !signature->result->is_scalar()) {
        check_.boxed_results[&inner] = signature->result;
    }
    const Symbol routine{
        .kind = Symbol::Kind::routine, .procedure = &inner, .signature = signature};
    const Symbol* earlier = scopes_.find_in_block(name.text);
    const bool overloads = earlier != nullptr && earlier->kind == routine.kind &&
                           !earlier->signature->matches(*signature);
    if (overloads) {
        dialect().require("overloading", name.at);
    }
    Symbol& symbol = overloads ? scopes_.overload(name, routine) : scopes_.declare(name, routine);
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
        if (const Type& result = *signature.result;
            !result.is_scalar() && !result.is_real() && !result.is_wide()) {
            dialect().require("functions whose result is an array, a record or a set", at);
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
    const Position at = lexer_.at();
    Mode mode = lexer_.accept("var")     ? Mode::variable
                : lexer_.accept("const") ? Mode::constant
                                         : Mode::value;
    std::vector<Token> names = parse_names();
    if (mode == Mode::value && lexer_.is_name() &&
        (names[0].text == "out" || names[0].text == "constref")) {
        dialect().require("out parameters", at);
        mode = names[0].text == "out" ? Mode::variable : Mode::constant;
        names = parse_names();
    }
    if (mode == Mode::constant) {
        dialect().require("const parameters", at);
    }
    if (mode != Mode::value && (lexer_.is(";") || lexer_.is(")"))) {
        refuse_feature("parameters without a type", at);
    }
    lexer_.expect(":");
    const Type* type = parse_parameter_type();
    if (type->has_file && mode == Mode::value) {
        throw CompileError{at, "a file is passed as a var parameter"};
    }
    if (lexer_.is("=") && names.size() == 1 && mode != Mode::variable) {
        dialect().require("default values of parameters", lexer_.take().at);
        add(names[0], mode, type, nullptr);
        signature.parameters.back().otherwise = &default_arguments_.emplace_back(parse_constant());
        return;
    }
    if (lexer_.accept("...")) {
        if (mode != Mode::value || names.size() != 1 || !type->is_scalar()) {
            throw CompileError{names[0].at, "\"...\" follows one value parameter, the last, whose "
                                            "type is ordinal, a pointer, or on samson real"};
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
        if (lexer_.accept("of")) {
            dialect().require("open array parameters", at);
            if (lexer_.is("const")) {
                refuse_feature("arrays of const", at);
            }
            return check_.unbounded_array(Type::Kind::open, parse_type_name());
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
    } else if (parameter.mode == Mode::variable || parameter.type->kind == Type::Kind::open ||
               (parameter.mode == Mode::constant && !parameter.type->is_scalar())) {
        symbol.kind = Symbol::Kind::reference;
        symbol.variable = add_parameter(parameter.spelling, Bank::address);
        if (parameter.type->kind == Type::Kind::open) {
            symbol.link = add_parameter(parameter.spelling + ".length", Bank::integer);
        }
    } else if (parameter.type->is_scalar()) {
        symbol.variable = add_parameter(parameter.spelling, parameter.type->bank());
    } else {
        // The caller passes the address, and the callee makes the copy.
        Variable* original = add_parameter(parameter.spelling + ".address", Bank::address);
        symbol.variable = add_variable(name, *parameter.type);
        evaluate(check_.copy({symbol.variable}, build_.load(original), *parameter.type));
    }
    symbol.is_read_only = parameter.mode == Mode::constant;
    scopes_.declare(name, symbol);
}

} // namespace callsim::pascal
