// Expressions. Each operation gets brackets of its own, since nasm's precedence is another.

#include "callsim/toolchain/assembler/limits.hpp"
#include "callsim/toolchain/masm/translator.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::masm {
namespace {

struct Operator {
    std::string_view word;
    std::string_view in_nasm;
    int precedence;
};

constexpr int of_not = 2;
constexpr int of_relations = 3;

constexpr Operator binary_operators[] = {
    {"OR", "|", 0},  {"XOR", "^", 0},  {"AND", "&", 1},  {"EQ", "==", 3},
    {"NE", "!=", 3}, {"LT", "<", 3},   {"LE", "<=", 3},  {"GT", ">", 3},
    {"GE", ">=", 3}, {"+", "+", 4},    {"-", "-", 4},    {"*", "*", 5},
    {"/", "//", 5},  {"MOD", "%%", 5}, {"SHL", "<<", 5}, {"SHR", ">>", 5}};

Operand combined(Operand left, const Operator& operation, const Operand& right) {
    // A relation that holds is -1.
    left.text = fmt::format("({}({} {} {}))", operation.precedence == of_relations ? "-" : "",
                            left.text, operation.in_nasm, right.text);
    if (left.text.size() > assembler::limits::line_bytes * 16) {
        throw SyntaxError{1, "this expression is longer than the limit"};
    }
    if (operation.word == "-" && left.address != nullptr && right.address != nullptr) {
        return {left.text};
    }
    left.address = left.address != nullptr ? left.address : right.address;
    left.size = left.size != 0 && !left.is_register ? left.size
                : right.is_register                 ? 0
                                                    : right.size;
    left.segment_register += left.segment_register.empty() ? right.segment_register : "";
    left.is_register = false;
    left.is_bracketed = left.is_bracketed || right.is_bracketed;
    left.has_register = left.has_register || right.has_register;
    left.has_bp = left.has_bp || right.has_bp;
    return left;
}

} // namespace

bool Operand::is_memory() const {
    return is_bracketed || !segment_register.empty() || (address != nullptr && size != 0);
}

unsigned Translator::size_of_type(std::string_view word) {
    return word == "BYTE" ? 1 : word == "WORD" ? 2 : word == "DWORD" ? 4 : word == "QWORD" ? 8 : 0;
}

std::string Translator::parse_number(Cursor& cursor) {
    return parse_operand(cursor).text;
}

Operand Translator::parse_operand(Cursor& cursor, unsigned depth, int lowest_precedence) {
    Operand left = parse_prefixed(cursor, depth + 1);
    while (true) {
        const auto* operation =
            std::ranges::find(binary_operators, cursor.peek().word, &Operator::word);
        if (operation == std::end(binary_operators) || operation->precedence < lowest_precedence) {
            return left;
        }
        cursor.take();
        left = combined(std::move(left), *operation,
                        parse_operand(cursor, depth + 1, operation->precedence + 1));
    }
}

Operand Translator::parse_prefixed(Cursor& cursor, unsigned depth) {
    if (depth > assembler::limits::expression_depth) {
        throw SyntaxError{cursor.peek().column, fmt::format("nesting is limited to {} levels",
                                                            assembler::limits::expression_depth)};
    }
    const Token first = cursor.peek();
    const auto rest = [&](std::size_t words) {
        for (; words != 0; --words) {
            cursor.take();
        }
        return parse_prefixed(cursor, depth + 1);
    };
    const bool is_distance = first.word == "NEAR" || first.word == "FAR";
    if (first.word == "SHORT" ||
        ((is_distance || size_of_type(first.word) != 0) && cursor.peek(1).word == "PTR")) {
        Operand operand = rest(first.word == "SHORT" ? 1 : 2);
        operand.distance = is_distance || first.word == "SHORT" ? first.word : operand.distance;
        operand.size = size_of_type(first.word);
        return operand;
    }
    if (is_segment_register(first.word) && cursor.peek(1).word == ":") {
        Operand operand = rest(2);
        operand.segment_register = first.text;
        return operand;
    }
    if (cursor.accept("NOT")) {
        return {"(~" + parse_operand(cursor, depth, of_not).text + ")"};
    }
    if (first.word == "-" || first.word == "+") {
        Operand operand = rest(1);
        operand.text = "(" + first.text + operand.text + ")";
        return operand;
    }
    // A program may use one of these words as a name.
    if (find(first) == nullptr &&
        is_among(first.word, " OFFSET SEG TYPE HIGH LOW LENGTH SIZE LENGTHOF SIZEOF ")) {
        const Operand operand = rest(1);
        const Symbol number{Symbol::Kind::number};
        const Symbol& symbol = operand.address != nullptr ? *operand.address : number;
        if (operand.address == nullptr &&
            is_among(first.word, " SEG LENGTH SIZE LENGTHOF SIZEOF ") && is_last_pass_) {
            throw SyntaxError{first.column, first.word + " needs the name of a variable"};
        }
        return {first.word == "OFFSET" ? operand.text
                : first.word == "SEG"  ? paragraph_of(symbol.segment)
                : first.word == "TYPE" ? std::to_string(operand.size)
                : first.word == "HIGH" ? fmt::format("({} >> 8 & 255)", operand.text)
                : first.word == "LOW"
                    ? fmt::format("({} & 255)", operand.text)
                    : fmt::format("({} * {})",
                                  first.word.ends_with("OF") ? symbol.elements : symbol.length,
                                  first.word.starts_with("SIZE") ? symbol.size : 1)};
    }
    Operand operand = parse_primary(cursor, depth);
    while (cursor.is("[")) {
        operand = combined(std::move(operand), {"+", "+", 0}, parse_primary(cursor, depth));
    }
    return operand;
}

Operand Translator::parse_primary(Cursor& cursor, unsigned depth) {
    if (const bool is_square = cursor.is("["); cursor.accept("[") || cursor.accept("(")) {
        Operand inner = parse_operand(cursor, depth);
        cursor.expect(is_square ? "]" : ")");
        if (is_square) {
            inner.size = inner.is_register ? 0 : inner.size;
            inner.is_register = false;
            inner.is_bracketed = true;
        }
        return inner;
    }
    switch (cursor.peek().kind) {
    case Token::Kind::number:
        return {cursor.take().text};
    case Token::Kind::name:
        return operand_of_name(cursor.take());
    case Token::Kind::string: {
        if (cursor.peek().text.empty() || cursor.peek().text.size() > 4) {
            cursor.fail_expecting("a number, or up to four characters");
        }
        std::uint32_t value = 0; // the first character is the highest
        for (const unsigned char code : cursor.take().text) {
            value = value << 8 | code;
        }
        return {std::to_string(value)};
    }
    default:
        cursor.fail_expecting("an operand");
    }
}

Operand Translator::operand_of_name(const Token& name) {
    if (const unsigned size = size_of_register(name.word); size != 0) {
        return {.text = name.text,
                .size = size,
                .is_register = true,
                .has_register = true,
                .has_bp = name.word == "BP"};
    }
    if (name.word == "$") {
        pass_.here.segment = current_segment();
        return {"$", &pass_.here};
    }
    const Symbol* symbol = find(name);
    if (symbol == nullptr && is_last_pass_) {
        throw SyntaxError{name.column, quote(name.text) + " is not defined"};
    }
    if (symbol == nullptr || symbol->kind == Symbol::Kind::alias) {
        return symbol == nullptr ? Operand{"0"} : symbol->operand;
    }
    const bool is_variable = symbol->kind == Symbol::Kind::variable;
    return {symbol->text, is_variable || symbol->kind == Symbol::Kind::label ? symbol : nullptr,
            is_variable ? symbol->size : 0};
}

} // namespace callsim::masm
