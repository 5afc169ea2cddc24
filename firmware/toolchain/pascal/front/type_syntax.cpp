// The denotations of types, and the layout of records.

#include "callsim/toolchain/pascal/front/dialects.hpp"
#include "callsim/toolchain/pascal/front/parser.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <utility>

namespace callsim::pascal {

const Type* Parser::parse_type() {
    const Nested nested{*this};
    const Position at = lexer_.at();
    const bool is_packed = lexer_.accept("packed");
    if (lexer_.accept("array")) {
        if (lexer_.accept("of")) {
            dialect().require("dynamic arrays", at);
            return check_.unbounded_array(Type::Kind::dynamic, parse_type());
        }
        lexer_.expect("[");
        return parse_array(is_packed || dialect().packs_every_array());
    }
    if (lexer_.accept("record")) {
        Type* record = check_.add({Type::Kind::record});
        const std::int64_t end = parse_fields(*record, 0);
        record->bytes = Checker::aligned(std::max(end, target_.word_bytes), *record);
        lexer_.expect("end");
        return record;
    }
    if (lexer_.accept("set")) {
        return parse_set();
    }
    if (lexer_.accept("file")) {
        return parse_file_type();
    }
    if (is_packed) {
        lexer_.fail_expecting(R"("array", "record" or "set")");
    }
    if (lexer_.is("procedure") || lexer_.is("function")) {
        return parse_routine_type();
    }
    if (lexer_.accept("^")) {
        return parse_pointer();
    }
    if (lexer_.accept("(")) {
        return parse_enumeration();
    }
    if (lexer_.is_name() && scopes_.look_up(lexer_.peek()).kind == Symbol::Kind::type) {
        return parse_type_name();
    }
    const Value low = parse_constant();
    lexer_.expect("..");
    return check_.subrange(low, parse_constant());
}

const Type* Parser::parse_type_name() {
    if (!lexer_.is_name()) {
        lexer_.fail_expecting("the name of a type");
    }
    const Token name = lexer_.take();
    const Symbol& symbol = scopes_.look_up(name);
    if (symbol.kind != Symbol::Kind::type) {
        throw CompileError{name.at, quote(name.spelling) + " is not a type"};
    }
    has_long_integers_ = has_long_integers_ || symbol.type->is_wide();
    if (symbol.type->is_rounded) {
        warn(name.at, quote(name.spelling) + " is computed as a real, with 53 bits");
    }
    if (name.text != "string" || !symbol.type->is_varying) {
        return symbol.type;
    }
    if (!lexer_.accept("[")) {
        return dialect().has_long_strings() ? check_.long_string : symbol.type;
    }
    const Value capacity = parse_constant();
    if (const std::int64_t most = Checker::ordinal(capacity, check_.integer)->value;
        most < 1 || most > limits::string_length) {
        throw CompileError{capacity.at, "a string holds from 1 to 255 characters"};
    }
    lexer_.expect("]");
    return check_.string_of(capacity.expr->value);
}

const Type* Parser::parse_routine_type() {
    dialect().require("procedural types", lexer_.at());
    Type* type = check_.add({Type::Kind::routine, {}, target_.word_bytes});
    type->signature = parse_signature(lexer_.take().text == "function");
    return type;
}

const Type* Parser::parse_ordinal_type() {
    const Position at = lexer_.at();
    const Type* type = parse_type();
    if (type->is_wide()) {
        throw CompileError{at, fmt::format("this range is too big for {}", target_.machine)};
    }
    if (!type->is_ordinal()) {
        Checker::mismatch({type, nullptr, at}, "an ordinal type");
    }
    return type;
}

const Type* Parser::parse_enumeration() {
    const std::vector<Token> names = parse_names();
    if (lexer_.is("=") || lexer_.is(":=")) {
        refuse_feature("enumerations with given values", lexer_.at());
    }
    if (std::ssize(names) > target_.maxint()) {
        throw CompileError{names[0].at, "this enumeration has more than maxint values"};
    }
    lexer_.expect(")");
    Type* type = check_.enumeration(0, std::ssize(names) - 1);
    std::int64_t value = 0;
    for (const Token& name : names) {
        type->names.emplace_back(name.spelling);
        scopes_.declare(
            name,
            {.kind = Symbol::Kind::constant, .type = type, .value = build_.constant(value++)});
    }
    return type;
}

/// After the bracket, or after a comma between indices.
const Type* Parser::parse_array(bool is_packed) {
    const Nested nested{*this};
    const Position at = lexer_.at();
    const Type* index = parse_ordinal_type();
    if (lexer_.accept(",")) {
        return check_.array(index, parse_array(is_packed), is_packed, at);
    }
    lexer_.expect("]");
    lexer_.expect("of");
    return check_.array(index, parse_type(), is_packed, at);
}

const Type* Parser::parse_set() {
    lexer_.expect("of");
    const Position at = lexer_.at();
    const Type* element = parse_ordinal_type();
    if (element->low < 0 || element->high >= limits::set_members) {
        throw CompileError{
            at, fmt::format("the members of a set are limited to 0..{}", limits::set_members - 1)};
    }
    return check_.set_of(element, element->low, element->high);
}

const Type* Parser::parse_pointer() {
    Type* pointer = check_.add({Type::Kind::pointer, {}, target_.word_bytes});
    open_pointers_.emplace_back(pointer, lexer_.expect_name());
    return pointer;
}

void Parser::resolve_pointers() {
    for (const auto& [pointer, name] : std::exchange(open_pointers_, {})) {
        const Symbol& symbol = scopes_.look_up(name);
        if (symbol.kind != Symbol::Kind::type) {
            throw CompileError{name.at, quote(name.spelling) + " is not a type"};
        }
        pointer->element = symbol.type;
    }
}

/// Like the functions below, it gives the offset after what it has read.
std::int64_t Parser::parse_fields(Type& record, std::int64_t offset) {
    const Nested nested{*this};
    while (lexer_.is_name()) {
        const std::vector<Token> names = parse_names();
        lexer_.expect(":");
        const Type* type = parse_type();
        for (const Token& name : names) {
            offset = add_field(record, name, type, offset);
        }
        if (!lexer_.accept(";")) {
            return offset;
        }
    }
    return lexer_.accept("case") ? parse_variants(record, offset) : offset;
}

std::int64_t Parser::parse_variants(Type& record, std::int64_t offset) {
    const Token name = lexer_.expect_name();
    const Type* tag = nullptr;
    if (lexer_.accept(":")) {
        tag = parse_ordinal_type();
        offset = add_field(record, name, tag, offset);
    } else if (const Symbol& symbol = scopes_.look_up(name);
               symbol.kind == Symbol::Kind::type && symbol.type->is_ordinal()) {
        tag = symbol.type;
    } else {
        throw CompileError{name.at, quote(name.spelling) + " is not an ordinal type"};
    }
    lexer_.expect("of");
    std::int64_t end = offset;
    do {
        do {
            Checker::ordinal(parse_constant(), tag);
        } while (lexer_.accept(",") || lexer_.accept(".."));
        lexer_.expect(":");
        lexer_.expect("(");
        end = std::max(end, parse_fields(record, offset));
        lexer_.expect(")");
    } while (lexer_.accept(";") && !lexer_.is("end") && !lexer_.is(")"));
    return end;
}

std::int64_t Parser::add_field(Type& record, const Token& name, const Type* type,
                               std::int64_t offset) {
    offset = Checker::aligned(offset, *type);
    record.has_reals = record.has_reals || type->has_reals;
    record.has_file = record.has_file || type->has_file;
    record.has_dynamic = record.has_dynamic || type->has_dynamic;
    record.is_long = record.is_long || type->is_long;
    if (!record.fields.try_emplace(name.text, Type::Field{type, offset}).second) {
        throw CompileError{name.at, "the record already has a field " + quote(name.spelling)};
    }
    check_.require_room(offset + type->bytes, "this record", name.at);
    return offset + type->bytes;
}

} // namespace callsim::pascal
