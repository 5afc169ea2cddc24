// Types, variables and assignment.

#include "callsim/toolchain/pascal/front/checker.hpp"

#include <fmt/format.h>

namespace callsim::pascal {

Checker::Checker(Program& program, const Target& machine)
    : target{machine}, build{program, machine}, program_{program} {
    integer = enumeration(target.least_integer(), target.maxint(), "integer");
    boolean = enumeration(0, 1, "boolean");
    character = enumeration(0, 255, "char");
    constexpr std::int64_t soft_real_words = 5;
    Type reals{Type::Kind::real, "real",
               target.has_reals || target.has_x87 ? 8 : soft_real_words * target.word_bytes};
    reals.is_boxed = !target.has_reals;
    reals.has_reals = target.has_reals;
    real = add(reals);
    reals.is_rounded = true;
    extended = add(reals);
    nil = add({Type::Kind::nil, "nil", target.word_bytes});
    int64 = integers(INT64_MIN, INT64_MAX, "int64", true);
    varying = string_of(limits::string_length);
    Type unlimited = *varying;
    unlimited.is_long = true;
    long_string = add(unlimited);
}

Type* Checker::add(Type type) {
    return &types_.emplace_back(std::move(type));
}

Type* Checker::enumeration(std::int64_t low, std::int64_t high, std::string name) {
    Type* type = add({Type::Kind::ordinal, std::move(name), target.word_bytes, nullptr, low, high});
    type->host = type;
    return type;
}

const Type* Checker::integers(std::int64_t low, std::int64_t high, std::string name,
                              bool is_sized) {
    const bool fits = low >= target.least_integer() && high <= target.maxint();
    Type* type =
        fits ? add({Type::Kind::ordinal, std::move(name), target.word_bytes, integer, low, high})
             : add({Type::Kind::wide, std::move(name), 8, nullptr, low, high});
    type->is_sized = is_sized;
    return type;
}

const Type* Checker::subrange(const Value& low, const Value& high) {
    const bool is_of_integers = is_integer(*low.type) && is_integer(*high.type);
    const std::int64_t first = (is_of_integers ? low.expr : ordinal(low))->value;
    const std::int64_t last = (is_of_integers ? high.expr : ordinal(high, low.type))->value;
    if (first > last) {
        throw CompileError{low.at, "the lower bound of this range is above its upper bound"};
    }
    return is_of_integers
               ? integers(first, last)
               : add({Type::Kind::ordinal, {}, target.word_bytes, low.type->host, first, last});
}

const Type* Checker::string_of(std::int64_t capacity) {
    Type* type = add({Type::Kind::array,
                      {},
                      target.whole_words(capacity + 1),
                      nullptr,
                      0,
                      capacity,
                      integer,
                      character,
                      true});
    type->is_varying = true;
    return type;
}

const Type* Checker::unbounded_array(Type::Kind kind, const Type* element) {
    return add({kind, {}, target.word_bytes, nullptr, 0, 0, integer, element, true});
}

const Type* Checker::array(const Type* index, const Type* element, bool is_packed, Position at) {
    Type* type = add(
        {Type::Kind::array, {}, 0, nullptr, index->low, index->high, index, element, is_packed});
    const std::uint64_t last = std::uint64_t(index->high) - std::uint64_t(index->low);
    const bool is_huge = last >= std::uint64_t(target.memory_bytes / type->stride());
    type->bytes = is_huge ? INT64_MAX : target.whole_words(std::int64_t(last + 1) * type->stride());
    require_room(type->bytes, "this array", at);
    type->has_reals = element->has_reals;
    type->has_file = element->has_file;
    type->has_dynamic = element->has_dynamic;
    type->is_long = element->is_long;
    type->is_string =
        is_packed && element == character && index->host == integer && index->low == 1;
    return type;
}

const Type* Checker::set_of(const Type* element, std::int64_t low, std::int64_t high) {
    return add(
        {Type::Kind::set, {}, limits::set_members / 8, nullptr, low, high, nullptr, element});
}

void Checker::require_room(std::int64_t bytes, std::string_view what, Position at) const {
    if (bytes > target.memory_bytes) {
        throw CompileError{at, fmt::format("{} is too big for {}, which has room for {} bytes",
                                           what, target.machine, target.memory_bytes)};
    }
}

void Checker::mismatch(const Value& value, std::string_view wanted) {
    throw CompileError{value.at, fmt::format("expected {}, not {}", wanted, describe(*value.type))};
}

const Expr* Checker::ordinal(const Value& value, const Type* type) {
    if (!value.type->is_ordinal() || (type != nullptr && value.type->host != type->host)) {
        mismatch(value, type != nullptr ? describe(*type) : "a value of an ordinal type");
    }
    return value.expr;
}

const Expr* Checker::constant_data(const std::string& bytes) {
    Variable*& data = constants_[bytes];
    if (data == nullptr) {
        const std::int64_t size = target.whole_words(std::max<std::int64_t>(std::ssize(bytes), 1));
        data = program_.globals.emplace_back(build.variable({.name = {},
                                                             .owner = &program_.main(),
                                                             .bytes = size,
                                                             .is_scalar = false,
                                                             .is_global = true,
                                                             .initial = bytes}));
        data->initial.resize(size);
    }
    return build.address({data});
}

const Expr* Checker::constant_words(const std::vector<std::int64_t>& words) {
    std::string bytes;
    for (const std::int64_t word : words) {
        for (std::int64_t byte = 0; byte < target.word_bytes; ++byte) {
            bytes += static_cast<char>(
                word >> 8 * (target.is_big_endian ? target.word_bytes - 1 - byte : byte));
        }
    }
    return constant_data(bytes);
}

Value Checker::string(const std::string& text, Position at) {
    if (text.size() == 1) {
        return {character, build.constant(static_cast<unsigned char>(text[0])), at};
    }
    const Type*& type = string_types_[text.size()];
    if (type == nullptr) {
        const std::int64_t length = std::ssize(text);
        type = add({Type::Kind::array,
                    {},
                    target.whole_words(length),
                    nullptr,
                    1,
                    length,
                    integer,
                    character,
                    true,
                    true});
    }
    return {type, constant_data(text), at};
}

Value Checker::variable(const Place& place, const Type* type, Position at) {
    if (!type->is_scalar()) {
        return {type, build.address(place), at, true};
    }
    Expr load{.op = Op::load, .bank = type->bank(), .place = place};
    if (type->is_ordinal()) {
        load.low = type->low;
        load.high = type->high;
    }
    return {type, build.make(load), at, true};
}

Place Checker::place_of(const Value& value) {
    return value.type->is_scalar() ? value.expr->place : Builder::place_at(value.expr);
}

Value Checker::element(const Value& array, const Value& index) {
    const Type& type = *array.type;
    if (type.kind == Type::Kind::pointer && dialect->is_turbo()) {
        return dereference(advanced(array, index));
    }
    if (!type.is_array()) {
        mismatch(array, "an array before an index");
    }
    const Expr* number = ordinal(narrowed(index), type.index);
    Place place;
    if (type.kind == Type::Kind::dynamic) {
        place.base =
            call_library("dynamicelement", {array.expr, number, build.constant(type.stride())});
    } else {
        number = type.kind == Type::Kind::array ? in_range(number, type, Failure::index)
                 : has_checks ? call_library("checkposition", {number, array.length})
                              : number;
        place = build.element(place_of(array), number, type.low, type.stride());
    }
    place.is_byte = type.holds_bytes();
    Value result = variable(place, type.element, array.at);
    result.is_variable = array.is_variable || type.kind == Type::Kind::dynamic;
    return result;
}

const Expr* Checker::length_of(const Value& value) {
    const Type& type = *value.type;
    if (type.is_varying) {
        return element(value, {integer, build.constant(0)}).expr;
    }
    return type.kind == Type::Kind::open      ? value.length
           : type.kind == Type::Kind::dynamic ? call_library("dynamiclength", {value.expr})
                                              : build.constant(type.high - type.low + 1);
}

const Expr* Checker::elements_of(const Value& array) {
    return array.type->kind == Type::Kind::dynamic ? call_library("dynamicelements", {array.expr})
                                                   : array.expr;
}

Value Checker::advanced(const Value& pointer, const Value& count) {
    dialect->require("arithmetic on pointers", pointer.at);
    const Type* element = pointer.type->element;
    // Such a variable takes a word on its own, but a byte in an array.
    if (element == nullptr || unbounded_array(Type::Kind::open, element)->holds_bytes()) {
        refuse_feature("arithmetic on pointers to bytes or characters", pointer.at);
    }
    return {pointer.type,
            build.address(build.element({.base = pointer.expr}, ordinal(narrowed(count), integer),
                                        0, element->bytes)),
            pointer.at};
}

Value Checker::dereference(const Value& pointer) {
    if (pointer.type->kind != Type::Kind::pointer || pointer.type->element == nullptr) {
        mismatch(pointer, "a pointer before \"^\"");
    }
    const Expr* base = has_checks ? build.check_nonzero(pointer.expr, Failure::nil) : pointer.expr;
    return variable({.base = base}, pointer.type->element, pointer.at);
}

const Expr* Checker::in_range(const Expr* value, const Type& type, Failure failure) {
    return has_checks ? build.check(value, type.low, type.high, failure) : value;
}

const Expr* Checker::assignable(const Value& value, const Type* type) {
    const Type& from = *value.type;
    if (type->has_file) {
        throw CompileError{value.at, "a file cannot be assigned or passed by value"};
    }
    if (is_integer(*type) && is_integer(from)) {
        return assignable_integer(value, type);
    }
    if (type->is_ordinal()) {
        return in_range(ordinal(value, type), *type);
    }
    if (type->is_real()) {
        return stored_real(as_real(value));
    }
    if ((type->is_varying || type->is_string) && is_text(from)) {
        return assignable_text(value, type);
    }
    if (type->kind == Type::Kind::set && from.kind == Type::Kind::set) {
        common_set({type}, value);
        const bool fits =
            from.element == nullptr || (from.low >= type->low && from.high <= type->high);
        return fits || !has_checks
                   ? value.expr
                   : call_library("setcheck", {value.expr, build.constant(type->low),
                                               build.constant(type->high)});
    }
    return assignable_reference(value, type);
}

/// A dynamic array must know that it has a second owner, since `setlength` then leaves it alone.
const Expr* Checker::assignable_reference(const Value& value, const Type* type) {
    const Type& from = *value.type;
    // The library's untyped pointer has the type of nil.
    const bool is_pointer =
        type->is_pointer() && from.is_pointer() &&
        (type == nil || (from.element != nullptr && are_same(from.element, type->element)));
    const bool is_nil = &from == nil && type->bank() == Bank::address && type->is_scalar();
    const bool is_routine = type->signature != nullptr && from.signature != nullptr &&
                            type->signature->matches(*from.signature);
    if (!are_same(type, &from) && !is_pointer && !is_nil && !is_routine) {
        mismatch(value, describe(*type));
    }
    return !from.has_dynamic || !value.is_variable ? value.expr
           : from.kind == Type::Kind::dynamic      ? call_library("share", {value.expr})
                                                   : call_library("shareall", {value.expr});
}

const Expr* Checker::words(const Type& type) {
    return build.constant(type.bytes / target.word_bytes);
}

const Expr* Checker::copy(const Place& to, const Expr* from, const Type& type) {
    if (type.is_varying) {
        return call_library("copystring", {from, build.address(to), build.constant(type.high)});
    }
    return type.is_real() && target.has_x87
               ? build.call(
                     {.primitive = Primitive::real_copy, .arguments = {from, build.address(to)}})
               : call_library("copywords", {from, build.address(to), words(type)});
}

const Expr* Checker::temporary_for(const Type& type) {
    return build.address({temporaries->block(type.bytes)});
}

const Expr* Checker::call(Call call, const Type* result) {
    if (result == nullptr || result->is_scalar()) {
        call.has_result = result != nullptr;
        call.result = result != nullptr ? result->bank() : Bank::integer;
        return build.call(std::move(call));
    }
    const Expr* box = temporary_for(*result);
    call.arguments.insert(call.arguments.begin(), box);
    return build.then(build.call(std::move(call)), box);
}

const Expr* Checker::call_library(std::string_view name, std::vector<const Expr*> arguments) {
    Procedure* callee = library.at(std::string{name});
    Call made{.callee = callee, .arguments = std::move(arguments)};
    if (const auto boxed = boxed_results.find(callee); boxed != boxed_results.end()) {
        return call(std::move(made), boxed->second);
    }
    made.has_result = callee->result != nullptr;
    made.result = made.has_result ? callee->result->bank : Bank::integer;
    return build.call(std::move(made));
}

const Expr* Checker::once(const Expr* value, const std::function<const Expr*(const Expr*)>& use) {
    if (value->is_constant() ||
        ((value->op == Op::load || value->op == Op::address) && value->place.is_fixed())) {
        return use(value);
    }
    Variable* kept = temporaries->scalar(value->bank);
    return build.then(value, use(build.load(kept)), kept);
}

} // namespace callsim::pascal
