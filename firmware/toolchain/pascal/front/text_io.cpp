// Reading and writing, as calls of the run-time library.

#include "callsim/toolchain/pascal/front/parser.hpp"

#include <utility>

namespace callsim::pascal {

/// The first argument may be a file. `parse_item` gets that and the start of each other one.
void Parser::parse_file_arguments(bool writes, bool ends_line, const ItemParser& parse_item) {
    Value file{text_type()};
    if (lexer_.accept("(") && !lexer_.accept(")")) {
        bool is_first = true;
        do {
            const std::size_t temporaries = block_->temporaries.mark();
            const Value item = parse_expression();
            if (std::exchange(is_first, false) && item.type->kind == Type::Kind::file) {
                file = without_console(item, writes);
                continue;
            }
            parse_item(file, item);
            block_->temporaries.release(temporaries);
        } while (lexer_.accept(","));
        lexer_.expect(")");
    }
    if (ends_line) {
        on_text_file(file, writes,
                     [&] { evaluate(check_.call_library(writes ? "writeline" : "readline", {})); });
    }
}

/// The library's routines for text work on whichever file has been selected.
void Parser::on_text_file(const Value& file, bool writes, const std::function<void()>& emit_calls) {
    if (file.type != text_) {
        Checker::mismatch(file, "a text file");
    }
    if (is_console(file)) {
        return emit_calls();
    }
    evaluate(check_.call_library(writes ? "selectoutput" : "selectinput", {file.expr}));
    emit_calls();
    evaluate(check_.call_library("selectconsole", {}));
}

Value Parser::parse_write(const Token& name) {
    parse_file_arguments(true, name.text == "writeln",
                         [this](const Value& file, const Value& item) {
                             if (file.type != text_) {
                                 assign(file_buffer(file), item);
                                 return evaluate(file_operation("put", file));
                             }
                             const Expr* call = parse_format(item, !is_console(file));
                             on_text_file(file, true, [&] { evaluate(call); });
                         });
    return {};
}

/// The call that writes an item. With `keeps`, its arguments are computed now, before any file is
/// selected. The default widths are Free Pascal's, on every machine.
const Expr* Parser::parse_format(const Value& item, bool keeps) {
    const Type& type = *item.type;
    const Expr* given = lexer_.accept(":") ? parse_ordinal(check_.integer) : nullptr;
    const auto width = [&](std::int64_t usual) {
        return given != nullptr ? given : build_.constant(usual);
    };
    const auto write = [&](std::string_view routine, std::vector<const Expr*> arguments) {
        for (const Expr*& argument : arguments) {
            argument = keeps ? keep(argument) : argument;
        }
        return check_.call_library(routine, std::move(arguments));
    };
    if (given == nullptr && check_.is_integer(type) && has_standard_heading_ &&
        dialect().is_turbo() && !dialect().is_declared()) {
        warn(item.at, "the heading is standard Pascal's, but the program uses Turbo's features, so "
                      "numbers get no padding; see compiler.dialect");
    }
    if (type.is_real()) {
        const Expr* places =
            given != nullptr && lexer_.accept(":") ? parse_ordinal(check_.integer) : nullptr;
        warn_of_digits(item, given, places);
        const Expr* number = check_.assignable(item, check_.real);
        return places != nullptr ? write("writefixed", {number, given, places})
                                 : write("writefloating", {number, width(24)});
    }
    if (check_.is_integer(type)) {
        const bool is_wide = type.is_wide() || (dialect().computes_in_64_bits() &&
                                                item.expr->is_checked && target_.word_bytes < 8);
        return write(
            is_wide ? "writelong" : "writeinteger",
            {is_wide ? check_.as_wide(item) : item.expr, width(dialect().integer_width())});
    }
    if (type.host == check_.boolean) {
        return write("writeboolean", {item.expr, width(dialect().boolean_width())});
    }
    if (type.host == check_.character) {
        return write("writecharacter", {item.expr, width(1)});
    }
    if (type.is_varying) {
        return write("writevarying", {item.expr, width(0)});
    }
    if (type.is_string || (type.kind == Type::Kind::array && type.element == check_.character &&
                           dialect().is_turbo())) {
        const std::int64_t count = type.high - type.low + 1;
        const bool ends_at_nul = dialect().is_turbo() && !check_.spelling_of(item);
        return write(ends_at_nul ? "writearray" : "writestring",
                     {item.expr, build_.constant(count), width(ends_at_nul ? 0 : count)});
    }
    if (!type.is_ordinal()) {
        Checker::mismatch(item, "a number, a boolean, a character or a string");
    }
    dialect().require("writing of an enumeration's names", item.at);
    std::string names;
    for (const std::string& each : type.host->names) {
        names += each + '\0';
    }
    return write("writename", {check_.constant_data(names), item.expr, width(0)});
}

/// Free Pascal computes its functions of reals, and some constants, with more digits or fewer.
void Parser::warn_of_digits(const Value& item, const Expr* width, const Expr* places) {
    constexpr std::int64_t sure_places = 13;
    const bool shows_all = places == nullptr ? width == nullptr || width->high > sure_places + 7
                                             : places->high > sure_places;
    if (dialect().is_turbo() && shows_all && (item.type->is_rounded || item.expr->is_constant())) {
        warn(item.at,
             "this is written as a real of 53 bits, so Free Pascal may print other digits");
    }
}

Value Parser::parse_read(const Token& name) {
    parse_file_arguments(false, name.text == "readln",
                         [this](const Value& file, const Value& variable) {
                             require_changeable(variable);
                             if (file.type == text_) {
                                 return read_text(file, variable);
                             }
                             assign(variable, file_buffer(file));
                             evaluate(file_operation("get", file));
                         });
    return {};
}

void Parser::read_text(const Value& file, const Value& variable) {
    const Type& wanted = *variable.type;
    if (wanted.is_string) {
        dialect().require("reading of a whole string", variable.at);
    }
    const bool is_string = wanted.is_varying || wanted.is_string;
    Value read{is_string          ? check_.varying
               : wanted.is_real() ? check_.real
               : wanted.is_wide() ? check_.int64
                                  : wanted.host,
               nullptr, variable.at};
    if (!is_string && !wanted.is_real() && !check_.is_integer(wanted) &&
        wanted.host != check_.character) {
        Checker::mismatch(variable, "a variable for a number, a character or a string");
    }
    read.expr =
        is_string
            ? check_.call_library(
                  "readstring",
                  {build_.constant(wanted.is_long ? -1
                                                  : std::min(wanted.high, limits::string_length))})
            : check_.call_library(wanted.is_wide() ? "readlong" : "read" + read.type->name, {});
    if (!is_console(file)) {
        on_text_file(file, false, [&] { read.expr = keep(read.expr); });
    }
    assign(variable, read);
}

} // namespace callsim::pascal
