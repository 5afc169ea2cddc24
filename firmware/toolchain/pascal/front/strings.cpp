// Turbo's strings, and how they mix with characters and with the standard's strings.

#include "callsim/toolchain/pascal/front/checker.hpp"

namespace callsim::pascal {

std::optional<std::string> Checker::spelling_of(const Value& value) const {
    const Expr& tree = *value.expr;
    if (value.type->host == character && tree.is_constant()) {
        return std::string(1, static_cast<char>(tree.value));
    }
    if (value.type->is_string && tree.op == Op::address && tree.place.is_fixed() &&
        !tree.place.variable->initial.empty()) {
        return tree.place.variable->initial.substr(0, value.type->high);
    }
    return std::nullopt;
}

const Expr* Checker::as_varying(const Value& value) {
    const Type& type = *value.type;
    if (!is_text(type)) {
        mismatch(value, "a string");
    }
    if (type.is_varying) {
        return value.expr;
    }
    if (type.is_string && type.high > limits::string_length) {
        throw CompileError{value.at, std::string{message_of(Failure::long_string)}};
    }
    if (const auto text = spelling_of(value)) {
        return constant_data(static_cast<char>(text->size()) + *text);
    }
    return type.is_string ? call_library("stringofarray", {value.expr, build.constant(type.high)})
                          : call_library("stringofcharacter", {value.expr});
}

Value Checker::join(const Value& left, const Value& right) {
    dialect->require("operator that joins strings", left.at);
    const auto first = spelling_of(left);
    if (const auto second = spelling_of(right);
        first && second && first->size() + second->size() <= limits::token_bytes) {
        return string(*first + *second, left.at);
    }
    const bool is_long = left.type->is_long || right.type->is_long || dialect->has_long_strings();
    const Expr* start = as_varying(left);
    return {
        is_long ? long_string : varying,
        call_library("joinstrings", {start, as_varying(right), build.constant(is_long ? 1 : 0)}),
        left.at};
}

const Expr* Checker::assignable_text(const Value& value, const Type* type) {
    if (type->is_varying) {
        return as_varying(value);
    }
    if (value.type->is_string && value.type->high == type->high) {
        return value.expr;
    }
    if (!dialect->is_turbo()) {
        mismatch(value, describe(*type));
    }
    return call_library("arrayofstring",
                        {as_varying(value), temporary_for(*type), build.constant(type->high)});
}

} // namespace callsim::pascal
