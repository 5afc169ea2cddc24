// Types, variables and assignment.

#include "callsim/toolchain/pascal/front/checker.hpp"

#include <fmt/format.h>

namespace callsim::pascal {

Checker::Checker(Program& program, const Target& machine)
    : target{machine}, build{program, machine}, program_{program} {
    integer = enumeration(target.least_integer(), target.maxint(), "integer");
    boolean = enumeration(0, 1, "boolean");
    character = enumeration(0, 255, "char");
    real = add({Type::Kind::real, "real", build.bytes_of(Bank::real)});
    nil = add({Type::Kind::nil, "nil", target.word_bytes});
}

Type* Checker::add(Type type) {
    return &types_.emplace_back(std::move(type));
}

Type* Checker::enumeration(std::int64_t low, std::int64_t high, std::string name) {
    Type* type = add({Type::Kind::ordinal, std::move(name), target.word_bytes, nullptr, low, high});
    type->host = type;
    return type;
}

const Type* Checker::subrange(const Value& low, const Value& high) {
    const std::int64_t first = ordinal(low)->value;
    const std::int64_t last = ordinal(high, low.type)->value;
    if (first > last) {
        throw CompileError{low.at, "the lower bound of this range is above its upper bound"};
    }
    return add({Type::Kind::ordinal, {}, target.word_bytes, low.type->host, first, last});
}

const Type* Checker::array(const Type* index, const Type* element, bool is_packed, Position at) {
    Type* type = add(
        {Type::Kind::array, {}, 0, nullptr, index->low, index->high, index, element, is_packed});
    const std::uint64_t last = std::uint64_t(index->high) - std::uint64_t(index->low);
    const bool is_huge = last >= std::uint64_t(target.memory_bytes / type->stride());
    type->bytes = is_huge ? INT64_MAX : target.whole_words(std::int64_t(last + 1) * type->stride());
    require_room(type->bytes, "this array", at);
    type->has_reals = element->has_reals;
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

std::string Checker::why_no_reals() const {
    return fmt::format("{} has no reals; they run on samson", target.machine);
}

void Checker::require_reals(Position at) const {
    if (!target.has_reals) {
        throw CompileError{at, why_no_reals()};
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

const Expr* Checker::as_real(const Value& value) {
    if (value.type != real && value.type->host != integer) {
        mismatch(value, "a number");
    }
    require_reals(value.at);
    return value.type == real ? value.expr : build.unary(Op::convert, value.expr, Bank::real);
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
    if (type.kind != Type::Kind::array) {
        mismatch(array, "an array before an index");
    }
    const Expr* number = in_range(ordinal(index, type.index), type, Failure::index);
    Place place = build.element(place_of(array), number, type.low, type.stride());
    place.is_byte = type.holds_bytes();
    Value result = variable(place, type.element, array.at);
    result.is_variable = array.is_variable;
    return result;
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
    if (type->is_ordinal()) {
        return in_range(ordinal(value, type), *type);
    }
    if (type == real) {
        return as_real(value);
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
    // The library's untyped pointer has the type of nil.
    const bool is_pointer =
        type->is_pointer() && from.is_pointer() &&
        (&from == nil || type == nil || (from.element != nullptr && from.element == type->element));
    const bool is_string = type->is_string && from.is_string && type->high == from.high;
    if (type != &from && !is_pointer && !is_string) {
        mismatch(value, describe(*type));
    }
    return value.expr;
}

const Expr* Checker::words(const Type& type) {
    return build.constant(type.bytes / target.word_bytes);
}

const Expr* Checker::copy(const Place& to, const Expr* from, const Type& type) {
    return call_library("copywords", {from, build.address(to), words(type)});
}

const Expr* Checker::call_library(std::string_view name, std::vector<const Expr*> arguments) {
    Procedure* callee = library.find(name)->second;
    const Variable* result = callee->result;
    return build.call({.callee = callee,
                       .arguments = std::move(arguments),
                       .has_result = result != nullptr,
                       .result = result != nullptr ? result->bank : Bank::integer});
}

const Expr* Checker::once(const Expr* value, const std::function<const Expr*(const Expr*)>& use) {
    if (value->is_constant() || (value->op == Op::load && value->place.is_fixed())) {
        return use(value);
    }
    Variable* kept = temporaries->scalar(value->bank);
    return build.then(value, use(build.load(kept)), kept);
}

} // namespace callsim::pascal
