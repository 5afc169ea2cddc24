// File variables. They are held in memory; input and output are the console.

#include "callsim/toolchain/pascal/front/parser.hpp"

namespace callsim::pascal {

const Type* Parser::text_type() {
    if (text_ == nullptr) {
        const auto record = library_names_.find("filerecord");
        Type* text = check_.add({Type::Kind::file, "text",
                                 record != library_names_.end() ? record->second.type->bytes : 0});
        text->element = check_.character;
        text_ = text;
    }
    return text_;
}

const Type* Parser::parse_file_type() {
    const Position at = lexer_.at();
    if (!lexer_.accept("of")) {
        refuse_feature("files without a type", at);
    }
    const Type* element = parse_type();
    if (element->has_file) {
        throw CompileError{at, "a file cannot hold files"};
    }
    Type* file = check_.add({Type::Kind::file});
    file->element = element;
    file->has_reals = element->has_reals;
    file->bytes = Checker::aligned(text_type()->bytes, *element) + element->bytes;
    return file;
}

/// The library has a variable for each of the two, which only a program with files needs.
Value Parser::console_file(const Token& name) {
    if (name.text == "stderr") {
        warn(name.at, "stderr is the console, like output");
    }
    return check_.variable(
        {library_names_.at(name.text == "input" ? "consoleinput" : "consoleoutput").variable},
        text_type(), name.at);
}

/// The file as a statement's calls can use it. It has no tree if it is plainly the console.
Value Parser::without_console(const Value& file, bool writes) {
    const Variable* variable = file.expr->op == Op::address ? file.expr->place.variable : nullptr;
    if (variable == library_names_.at(writes ? "consoleinput" : "consoleoutput").variable) {
        throw CompileError{file.at, writes ? "input cannot be written" : "output cannot be read"};
    }
    return variable == library_names_.at(writes ? "consoleoutput" : "consoleinput").variable
               ? Value{file.type, nullptr, file.at}
               : pin(file);
}

const Expr* Parser::file_operation(const std::string& name, const Value& file) {
    if (is_console(file)) {
        return check_.call_library("file" + name, {});
    }
    const Type& element = *file.type->element;
    if (file.type == text_) {
        return check_.call_library("text" + name, {file.expr});
    }
    if (name == "eoln" || name == "page") {
        Checker::mismatch(file, "a text file");
    }
    return check_.call_library("binary" + name,
                               {file.expr, build_.constant(file.type->bytes - element.bytes),
                                build_.constant(element.bytes)});
}

Value Parser::parse_file_routine(const Token& name) {
    const bool writes = name.text == "put" || name.text == "page" || name.text == "rewrite";
    const std::vector<Value> arguments = parse_values(name, name.text.starts_with("re") ? 1 : 0, 1);
    Value file = arguments.empty() ? Value{text_type()} : arguments[0];
    if (file.type->kind != Type::Kind::file) {
        Checker::mismatch(file, "a file");
    }
    if (name.text == "close" || name.text == "flush") {
        return {};
    }
    if (!is_console(file) && file.expr->op == Op::address && file.expr->place.is_fixed()) {
        file = without_console(file, writes);
    }
    if (is_console(file) && name.text.starts_with("re")) {
        return {};
    }
    const Expr* call = file_operation(name.text, file);
    if (!call->call->has_result) {
        evaluate(call);
    }
    return {check_.boolean, call};
}

Value Parser::file_buffer(const Value& file) {
    const Variable* variable = file.expr->op == Op::address ? file.expr->place.variable : nullptr;
    for (const std::string console : {"input", "output"}) {
        if (variable == library_names_.at("console" + console).variable) {
            return check_.variable({.base = check_.call_library(console + "buffer", {})},
                                   check_.character, file.at);
        }
    }
    return check_.variable({.base = file_operation("buffer", file)}, file.type->element, file.at);
}

} // namespace callsim::pascal
