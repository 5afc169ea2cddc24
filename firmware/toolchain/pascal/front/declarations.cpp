// The program, its blocks, and their constants, types and variables.

#include "callsim/toolchain/pascal/front/dialects.hpp"
#include "callsim/toolchain/pascal/front/parser.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::pascal {

Parser::Nested::Nested(Parser& parser) : depth_{parser.depth_} {
    if (++depth_ > limits::nesting) {
        throw CompileError{parser.lexer_.at(),
                           fmt::format("nesting is limited to {} levels", limits::nesting)};
    }
}

Parser::Parser(Program& program, const Target& target)
    : program_{program}, target_{target}, check_{program, target}, build_{check_.build} {}

void Parser::parse() {
    Procedure& main = program_.procedure_store.emplace_back(Procedure{.name = "main"});
    program_.procedures.push_back(&main);
    Block block{main, {build_, main}};
    block_ = &block;
    check_.temporaries = &block.temporaries;
    scopes_.open();
    declare_standard_names();
    parse_library();

    check_.has_checks = target_.has_checks;
    block.bytes = 0;
    scopes_.open();
    lexer_.open(program_.files[0], 0);
    parse_heading();
    parse_declarations();
    main.at = lexer_.at();
    if (lexer_.peek().kind == Token::Kind::end) {
        throw CompileError{main.at, "the file has no main program, from \"begin\" to \"end.\""};
    }
    parse_body();
    // Whatever follows the full stop is not read.
    if (!lexer_.is(".")) {
        lexer_.fail_expecting("\".\" after the program's last \"end\"");
    }
}

void Parser::parse_library() {
    scopes_.open();
    declare_intrinsics();
    for (std::uint32_t file = 1; file < program_.files.size(); ++file) {
        lexer_.open(program_.files[file], file);
        parse_declarations();
        if (lexer_.peek().kind != Token::Kind::end) {
            lexer_.fail_expecting("a declaration");
        }
    }
    for (const Symbol* routine : block_->routines) {
        check_.library[routine->procedure->name] = routine->procedure;
    }
    scopes_.close();
}

void Parser::parse_heading() {
    if (!lexer_.accept("program")) {
        return;
    }
    procedure().name = lexer_.expect_name().spelling;
    if (lexer_.accept("(") && !lexer_.accept(")")) {
        for (const Token& file : parse_names()) {
            if (file.text != "input" && file.text != "output") {
                refuse_foreign_name("text", file.at);
            }
        }
        lexer_.expect(")");
    }
    lexer_.expect(";");
}

void Parser::parse_declarations() {
    while (true) {
        if (lexer_.accept("label")) {
            parse_labels();
        } else if (lexer_.accept("const")) {
            parse_constants();
        } else if (lexer_.accept("type")) {
            parse_types();
        } else if (lexer_.accept("var")) {
            parse_variables();
        } else if (lexer_.is("procedure") || lexer_.is("function")) {
            parse_routine();
        } else {
            return;
        }
    }
}

void Parser::parse_body() {
    for (const Symbol* routine : block_->routines) {
        if (routine->is_forward) {
            throw CompileError{routine->at, quote(routine->procedure->name) +
                                                " is declared forward, and never given a body"};
        }
    }
    statement_at_ = lexer_.at();
    lexer_.expect("begin");
    if (procedure().level == 0 && main_frame_ != nullptr) {
        emit({.kind = Statement::Kind::store,
              .left = build_.frame(&procedure()),
              .place = {main_frame_}});
    }
    const std::size_t region = regions_.size();
    parse_sequence();
    statement_at_ = lexer_.at();
    if (!lexer_.accept("end")) {
        lexer_.fail_expecting(R"(";" or "end")");
    }
    Variable* result = procedure().result;
    emit({.kind = Statement::Kind::leave,
          .left = result != nullptr ? build_.load(result) : nullptr});
    check_labels(region);
}

void Parser::parse_labels() {
    do {
        const Token name = parse_label_name();
        scopes_.declare(name, {.kind = Symbol::Kind::label, .number = labels_.size()});
        block_->labels.push_back(labels_.size());
        labels_.push_back({name, &procedure(), build_.labels()});
    } while (lexer_.accept(","));
    lexer_.expect(";");
}

void Parser::parse_constants() {
    do {
        const Token name = lexer_.expect_name();
        if (lexer_.is(":")) {
            refuse_feature("typed constants", lexer_.at());
        }
        if (!lexer_.is("=")) {
            refuse_foreign_syntax(name.text, name.at);
        }
        lexer_.expect("=");
        const Value value = parse_constant();
        scopes_.declare(name,
                        {.kind = Symbol::Kind::constant, .type = value.type, .value = value.expr});
        lexer_.expect(";");
    } while (lexer_.is_name());
}

void Parser::parse_types() {
    do {
        const Token name = lexer_.expect_name();
        if (!lexer_.is("=")) {
            refuse_foreign_syntax(name.text, name.at);
        }
        lexer_.expect("=");
        const Type* type = parse_type();
        if (type->name.empty()) {
            type->name = name.spelling;
        }
        scopes_.declare(name, {.kind = Symbol::Kind::type, .type = type});
        lexer_.expect(";");
    } while (lexer_.is_name());
    resolve_pointers();
}

void Parser::parse_variables() {
    do {
        const std::vector<Token> names = parse_names();
        if (!lexer_.is(":")) {
            refuse_foreign_syntax(names[0].text, names[0].at);
        }
        lexer_.expect(":");
        const Type* type = parse_type();
        resolve_pointers();
        for (const Token& name : names) {
            scopes_.declare(name, {.kind = Symbol::Kind::variable,
                                   .type = type,
                                   .variable = add_variable(name, *type)});
        }
        if (lexer_.is("=")) {
            refuse_feature("initialised variables", lexer_.at());
        }
        lexer_.expect(";");
    } while (lexer_.is_name());
}

std::vector<Token> Parser::parse_names() {
    std::vector<Token> names;
    do {
        names.push_back(lexer_.expect_name());
    } while (lexer_.accept(","));
    return names;
}

Variable* Parser::add_variable(const Token& name, const Type& type) {
    const bool is_global = procedure().level == 0;
    block_->bytes += type.bytes;
    check_.require_room(block_->bytes, is_global ? "the program's data" : "this frame", name.at);
    return (is_global ? program_.globals : procedure().locals)
        .emplace_back(build_.variable({.name = std::string{name.spelling},
                                       .owner = &procedure(),
                                       .bytes = type.bytes,
                                       .bank = type.bank(),
                                       .is_scalar = type.is_scalar(),
                                       .is_global = is_global}));
}

} // namespace callsim::pascal
