// DB and its like.

#include "callsim/toolchain/assembler/limits.hpp"
#include "callsim/toolchain/masm/translator.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace callsim::masm {
namespace {

std::string bytes_of(const std::string& text) {
    const bool is_plain =
        std::ranges::all_of(text, [](char c) { return c >= ' ' && c < 127 && c != '"'; });
    return is_plain ? '"' + text + '"'
                    : fmt::to_string(
                          fmt::join(std::vector<unsigned char>{text.begin(), text.end()}, ","));
}

} // namespace

unsigned Translator::size_of_data(std::string_view word) {
    return word == "DB" ? 1 : word == "DW" ? 2 : word == "DD" ? 4 : word == "DQ" ? 8 : 0;
}

void Translator::define_data(Cursor& cursor, Symbol& symbol) {
    symbol.size = size_of_data(cursor.take().word);
    symbol.length.clear();
    symbol.elements = translate_items(cursor, symbol, 0);
}

/// Gives an expression for the number of elements.
std::string Translator::translate_items(Cursor& cursor, Symbol& symbol, unsigned depth) {
    if (depth > assembler::limits::expression_depth) {
        throw SyntaxError{cursor.peek().column, fmt::format("nesting is limited to {} levels",
                                                            assembler::limits::expression_depth)};
    }
    const std::string directive = symbol.size == 1   ? "db "
                                  : symbol.size == 2 ? "dw "
                                  : symbol.size == 4 ? "dd "
                                                     : "dq ";
    std::size_t plain_elements = 0;
    std::string repeated_elements;
    std::vector<std::string> items;
    const auto flush = [&] {
        if (!items.empty()) {
            emit(directive + fmt::to_string(fmt::join(items, ",")));
        }
        items.clear();
    };
    do {
        const bool is_string = symbol.size == 1 && cursor.peek().kind == Token::Kind::string &&
                               cursor.peek().text.size() != 1;
        const std::size_t count = is_string ? cursor.peek().text.size() : 1;
        const Operand value = is_string            ? Operand{bytes_of(cursor.take().text)}
                              : cursor.accept("?") ? Operand{"0"}
                                                   : parse_operand(cursor);
        const bool is_repeated = cursor.accept("DUP");
        if (symbol.length.empty()) {
            symbol.length = is_repeated ? value.text : "1";
        }
        if (!is_repeated) {
            const bool is_far_pointer = symbol.size == 4 && value.address != nullptr;
            if (is_far_pointer) {
                flush();
                emit(fmt::format("dw {},{}", value.text, paragraph_of(value.address->segment)));
            } else {
                items.push_back(value.text);
            }
            plain_elements += count;
            continue;
        }
        flush();
        cursor.expect("(");
        if ((cursor.peek().kind != Token::Kind::string || cursor.peek().text.size() == 1) &&
            cursor.peek(1).word == ")") { // far quicker than %rep
            emit(fmt::format("times {} {}{}", value.text, directive,
                             cursor.accept("?") ? "0" : parse_operand(cursor).text));
            repeated_elements += "+" + value.text;
        } else {
            emit("%rep " + value.text);
            repeated_elements +=
                fmt::format("+{}*{}", value.text, translate_items(cursor, symbol, depth + 1));
            emit("%endrep");
        }
        cursor.expect(")");
    } while (cursor.accept(",") && !cursor.at_end());
    flush();
    return fmt::format("({}{})", plain_elements, repeated_elements);
}

} // namespace callsim::masm
