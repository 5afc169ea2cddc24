// The program, its blocks, and their constants, types and variables.

#include "callsim/toolchain/pascal/front/dialects.hpp"
#include "callsim/toolchain/pascal/front/parser.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

namespace callsim::pascal {

Parser::Nested::Nested(Parser& parser) : depth_{parser.depth_} {
    if (++depth_ > limits::nesting) {
        throw CompileError{parser.lexer_.at(),
                           fmt::format("nesting is limited to {} levels", limits::nesting)};
    }
}

Parser::Parser(Program& program, const Target& target, Dialect dialect)
    : program_{program}, target_{target}, check_{program, target}, build_{check_.build} {
    lexer_.dialect = std::move(dialect);
    check_.dialect = &lexer_.dialect;
}

bool Parser::is_plainly_turbo() const {
    return is_in_program_ && (lexer_.dialect.is_plainly_turbo() || scopes_.has_found_turbo_name);
}

void Parser::parse() {
    Procedure& main = program_.procedure_store.emplace_back(Procedure{.name = "main"});
    program_.procedures.push_back(&main);
    Block block{main, {build_, main}};
    block_ = &block;
    check_.temporaries = &block.temporaries;
    parse_library();

    is_in_program_ = true;
    scopes_.has_found_turbo_name = false;
    has_long_integers_ = dialect().is_turbo();
    text_ = nullptr; // its size is known only now
    check_.has_checks = target_.has_checks;
    block.bytes = 0;
    lexer_.open(program_.files[0], 0);
    parse_heading(); // after which the mode is known
    scopes_.open();
    declare_standard_names();
    parse_units();
    scopes_.open();
    parse_declarations();
    main.at = lexer_.at();
    if (lexer_.peek().kind == Token::Kind::end) {
        throw CompileError{main.at, "the file has no main program, from \"begin\" to \"end.\""};
    }
    parse_body();
    if (has_pi_ && first_sine_) {
        warn(*first_sine_, "pi has 53 bits here, so a sine or cosine that should be 0 may get "
                           "another sign than in Free Pascal");
    }
    // Whatever follows the full stop is not read.
    if (!lexer_.is(".")) {
        lexer_.fail_expecting("\".\" after the program's last \"end\"");
    }
}

/// Each file has a scope of its own. A program sees the names of a unit's, and of no other.
void Parser::parse_library() {
    Dialect programs = std::exchange(dialect(), Dialect{Dialect::Family::library});
    dialect().defined = programs.defined;
    dialect().defined.emplace(programs.is_turbo() ? "turbo" : "iso");
    has_long_integers_ = true;
    scopes_.open();
    declare_standard_names();
    declare_intrinsics();
    for (std::uint32_t file = 1; file < program_.files.size(); ++file) {
        scopes_.open();
        lexer_.open(program_.files[file], file);
        parse_declarations();
        if (lexer_.peek().kind != Token::Kind::end) {
            lexer_.fail_expecting("a declaration");
        }
        const std::filesystem::path path = program_.files[file].name;
        if (path.parent_path().filename() == "units") {
            units_[path.stem()] = scopes_.names();
        }
        for (const auto& [name, symbol] : scopes_.names()) {
            library_names_.insert_or_assign(name, *symbol);
        }
    }
    for (std::size_t scope = 0; scope < program_.files.size(); ++scope) {
        scopes_.close();
    }
    dialect() = std::move(programs);
}

void Parser::parse_units() {
    if (dialect().is_turbo()) {
        use_unit({.text = "system"});
    }
    if (!lexer_.is_name("uses")) {
        return;
    }
    dialect().require("units", lexer_.take().at);
    for (const Token& name : parse_names()) {
        use_unit(name);
    }
    lexer_.expect(";");
}

void Parser::use_unit(const Token& name) {
    const auto unit = units_.find(name.text == "wincrt" ? "crt" : name.text);
    if (unit == units_.end()) {
        refuse_feature(name.text.find("graph") != std::string::npos
                           ? "graphics"
                           : fmt::format("unit {}; its units are crt, math and sysutils",
                                         quote(name.spelling)),
                       name.at);
    }
    scopes_.open();
    for (auto [each, symbol] : unit->second) {
        if (scopes_.find_in_block(each) == nullptr) {
            scopes_.declare({Token::Kind::name, each}, *symbol).is_turbo = true;
        }
    }
}

void Parser::warn(Position at, std::string message) {
    using Warning = std::pair<Position, std::string>;
    if (is_in_program_ && std::ranges::count(program_.warnings, message, &Warning::second) == 0) {
        program_.warnings.emplace_back(at, std::move(message));
    }
}

void Parser::parse_heading() {
    if (!lexer_.accept("program")) {
        return;
    }
    procedure().name = lexer_.expect_name().spelling;
    if (lexer_.accept("(") && !lexer_.accept(")")) {
        for (const Token& file : parse_names()) {
            if (file.text == "stderr") {
                dialect().require("file stderr", file.at);
            }
            if (file.text != "input" && file.text != "output" && !dialect().is_turbo()) {
                refuse_feature("external files but input and output; a file variable that the "
                               "heading does not name is held in memory",
                               file.at);
            }
        }
        lexer_.expect(")");
        has_standard_heading_ = true;
    }
    lexer_.expect(";");
    has_standard_heading_ = has_standard_heading_ && !lexer_.is_name("uses");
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
    emit_label(block_->exit);
    for (const Expr* clean_up : block_->clean_ups) {
        evaluate(clean_up);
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
            parse_typed_constant(name);
            continue;
        }
        if (!lexer_.is("=")) {
            refuse_foreign_syntax(name.text, name.at);
        }
        lexer_.expect("=");
        const Value value = parse_constant(true);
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
        Value last;
        for (const Token& name : names) {
            const Symbol& symbol = scopes_.declare(name, {.kind = Symbol::Kind::variable,
                                                          .type = type,
                                                          .variable = add_variable(name, *type)});
            last = variable_of(symbol, name.at);
            if (procedure().level != 0) {
                statement_at_ = name.at;
                prepare(last);
            }
            if (procedure().level != 0 && type->kind == Type::Kind::file) {
                block_->clean_ups.push_back(check_.call_library("emptyfile", {last.expr}));
            }
        }
        if (lexer_.is("=") && names.size() == 1) {
            dialect().require("initialised variables", lexer_.take().at);
            parse_initial_value(last);
        }
        lexer_.expect(";");
    } while (lexer_.is_name());
}

/// Clears a new variable, if the library must be able to trust what it holds.
void Parser::prepare(const Value& variable) {
    const Type& type = *variable.type;
    if (type.kind == Type::Kind::dynamic) {
        assign(variable, {check_.nil, build_.constant(0, Bank::address)});
    } else if (type.is_managed()) {
        evaluate(check_.call_library(
            "clearwords",
            {variable.expr, type.is_varying ? build_.constant(1) : check_.words(type)}));
    }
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
