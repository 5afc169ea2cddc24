// Reading and writing, as calls of the run-time library.

#include "callsim/toolchain/pascal/front/dialects.hpp"
#include "callsim/toolchain/pascal/front/parser.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::pascal {

bool Parser::accept_file(std::string_view file) {
    const Symbol* symbol = lexer_.is_name() ? scopes_.find(lexer_.peek().text) : nullptr;
    if (symbol == nullptr || symbol->kind != Symbol::Kind::file || with_field(lexer_.peek()) ||
        lexer_.is_followed_by('^')) {
        return false;
    }
    if (!lexer_.is_name(file)) {
        lexer_.fail_expecting(quote(file));
    }
    lexer_.take();
    return true;
}

void Parser::parse_file_arguments(std::string_view file, const std::function<void()>& parse_item) {
    if (!lexer_.accept("(") || lexer_.accept(")")) {
        return;
    }
    if (!accept_file(file) || lexer_.accept(",")) {
        do {
            const std::size_t temporaries = block_->temporaries.mark();
            parse_item();
            block_->temporaries.release(temporaries);
        } while (lexer_.accept(","));
    }
    lexer_.expect(")");
}

Value Parser::parse_write(const Token& name) {
    parse_file_arguments("output", [this] { parse_write_item(); });
    if (name.text == "writeln") {
        evaluate(check_.call_library("writeline", {}));
    }
    return {};
}

/// The default widths are Free Pascal's, on every machine.
void Parser::parse_write_item() {
    const Value item = parse_expression();
    const Type& type = *item.type;
    const Expr* given = lexer_.accept(":") ? parse_ordinal(check_.integer) : nullptr;
    const auto width = [&](std::int64_t usual) {
        return given != nullptr ? given : build_.constant(usual);
    };
    const auto write = [this](std::string_view routine, std::vector<const Expr*> arguments) {
        evaluate(check_.call_library(routine, std::move(arguments)));
    };
    if (&type == check_.real && given != nullptr && lexer_.accept(":")) {
        write("writefixed", {item.expr, given, parse_ordinal(check_.integer)});
    } else if (&type == check_.real) {
        write("writefloating", {item.expr, width(24)});
    } else if (type.host == check_.integer) {
        write("writeinteger", {item.expr, width(11)});
    } else if (type.host == check_.boolean) {
        write("writeboolean", {item.expr, width(5)});
    } else if (type.host == check_.character) {
        write("writecharacter", {item.expr, width(1)});
    } else if (type.is_string) {
        write("writestring", {item.expr, build_.constant(type.high), width(type.high)});
    } else if (type.is_ordinal()) {
        refuse_feature("writing of an enumeration's names; write its ord", item.at);
    } else {
        Checker::mismatch(item, "a number, a boolean, a character or a string");
    }
}

Value Parser::parse_read(const Token& name) {
    parse_file_arguments("input", [this] {
        const Value variable = parse_variable();
        const Type* type = variable.type == check_.real ? check_.real : variable.type->host;
        if (variable.type->is_string) {
            refuse_feature("reading of a whole string; read its characters", variable.at);
        }
        if (type != check_.real && type != check_.integer && type != check_.character) {
            Checker::mismatch(variable, "a variable for a number or a character");
        }
        assign(variable, {type, check_.call_library("read" + type->name, {})});
    });
    if (name.text == "readln") {
        evaluate(check_.call_library("readline", {}));
    }
    return {};
}

Value Parser::parse_file_routine(const Token& name) {
    const char* file = name.text == "put" || name.text == "page" ? "output" : "input";
    parse_file_arguments(file, [&] { lexer_.fail_expecting(quote(file)); });
    const Expr* call = check_.call_library("file" + name.text, {});
    if (!call->call->has_result) {
        evaluate(call);
    }
    return {check_.boolean, call};
}

Value Parser::parse_file_buffer(const Token& name) {
    if (!lexer_.accept("^")) {
        throw CompileError{name.at, quote(name.spelling) + " is a file, not a value"};
    }
    return check_.variable({.base = check_.call_library(name.text + "buffer", {})},
                           check_.character, name.at);
}

} // namespace callsim::pascal
