// The type rules of operators. Sets and strings become calls of the run-time library.

#include "callsim/toolchain/pascal/front/checker.hpp"

#include <algorithm>

namespace callsim::pascal {

Value Checker::sign(bool is_minus, const Value& operand) {
    if (operand.type->is_real()) {
        return is_minus ? real_function("negate", operand)
                        : Value{operand.type, operand.expr, operand.at};
    }
    if (is_minus && (operand.type->is_wide() || dialect->computes_in_64_bits())) {
        return operate_on_integers("-", whole_number(0, operand.at), operand);
    }
    if (operand.type->is_wide()) {
        return {int64, operand.expr, operand.at};
    }
    const Expr* number = ordinal(operand, integer);
    return {integer, is_minus ? build.unary(Op::negate, number, Bank::integer, has_checks) : number,
            operand.at};
}

Value Checker::operate(std::string_view symbol, const Value& left, const Value& right) {
    const bool is_logical = symbol == "and" || symbol == "or" || symbol == "xor";
    if (is_logical && !(is_integer(*left.type) && is_integer(*right.type))) {
        const Expr* first = ordinal(left, boolean);
        const Expr* second = ordinal(right, boolean);
        return {boolean,
                symbol == "xor"
                    ? build.compare(Relation::unequal, first, second)
                    : build.binary(symbol == "or" ? Op::or_else : Op::and_then, first, second),
                left.at};
    }
    if (is_logical) {
        dialect->require("bitwise operators; comparisons beside \"and\" and \"or\" need brackets",
                         right.at);
    }
    const bool is_sign = symbol == "+" || symbol == "-" || symbol == "*";
    if (left.type->kind == Type::Kind::set && is_sign) {
        return combine_sets(symbol, left, right);
    }
    if (symbol == "+" && is_text(*left.type)) {
        return join(left, right);
    }
    if (symbol == "/" || (is_sign && (left.type->is_real() || right.type->is_real()))) {
        return operate_on_reals(symbol == "+"   ? Op::add
                                : symbol == "-" ? Op::subtract
                                : symbol == "*" ? Op::multiply
                                                : Op::divide,
                                left, right);
    }
    return operate_on_integers(symbol, left, right);
}

Value Checker::relate(Relation relation, const Value& left, const Value& right) {
    const Type& type = *left.type;
    const Type& other = *right.type;
    const bool is_equality = relation == Relation::equal || relation == Relation::unequal;
    const auto by_order = [&](const Expr* order) {
        return build.compare(relation, order, build.constant(0));
    };
    const Expr* result = nullptr;
    if (type.is_real() || other.is_real()) {
        result = relate_reals(relation, left, right);
    } else if (is_integer(type) && is_integer(other)) {
        result = relate_integers(relation, left, right);
    } else if (type.is_string && other.is_string && type.high == other.high && type.high != 0) {
        result = by_order(
            call_library("comparestrings", {left.expr, right.expr, build.constant(type.high)}));
    } else if (is_text(type) && is_text(other) && !(type.is_ordinal() && other.is_ordinal())) {
        dialect->require("comparison of strings of different lengths", right.at);
        const Expr* first = as_varying(left);
        result = by_order(call_library("orderstrings", {first, as_varying(right)}));
    } else if (type.is_ordinal()) {
        result = build.compare(relation, left.expr, ordinal(right, &type));
    } else if (type.is_scalar() && is_equality) {
        result =
            build.compare(relation, left.expr, assignable({&other, right.expr, right.at}, &type));
    } else if (type.kind == Type::Kind::set) {
        result = relate_sets(relation, left, right);
    } else {
        throw CompileError{left.at, describe(type) + " cannot be compared in this way"};
    }
    return {boolean, result, left.at};
}

const Type* Checker::common_set(const Value& left, const Value& right) {
    const Type& a = *left.type;
    const Type& b = *right.type;
    if (b.kind != Type::Kind::set ||
        (a.element != nullptr && b.element != nullptr && a.element->host != b.element->host)) {
        mismatch(right, describe(a));
    }
    if (a.element == nullptr || b.element == nullptr) {
        return a.element == nullptr ? &b : &a;
    }
    return set_of(a.element->host, std::min(a.low, b.low), std::max(a.high, b.high));
}

Value Checker::combine_sets(std::string_view symbol, const Value& left, const Value& right) {
    const Type* type = common_set(left, right);
    const char* routine = symbol == "+" ? "setunion" : symbol == "*" ? "setcommon" : "setwithout";
    const Expr* result = build.address({temporaries->block(type->bytes)});
    return {symbol == "+" ? type : left.type,
            call_library(routine, {left.expr, right.expr, result}), left.at};
}

const Expr* Checker::relate_sets(Relation relation, const Value& left, const Value& right) {
    common_set(left, right);
    if (relation == Relation::less || relation == Relation::greater) {
        throw CompileError{left.at, "sets are compared with =, <>, <= and >="};
    }
    if (relation == Relation::not_less) {
        return call_library("setwithin", {right.expr, left.expr});
    }
    const Expr* result = call_library(relation == Relation::not_greater ? "setwithin" : "setequal",
                                      {left.expr, right.expr});
    return relation == Relation::unequal ? build.unary(Op::logical_not, result, Bank::integer)
                                         : result;
}

const Expr* Checker::among(const Expr* member, const std::vector<Value::Members>& members) {
    const Expr* any = nullptr;
    for (const auto& [first, last] : members) {
        const Expr* test =
            last == nullptr
                ? build.compare(Relation::equal, member, first)
                : build.binary(Op::and_then, build.compare(Relation::not_less, member, first),
                               build.compare(Relation::not_greater, member, last));
        any = any == nullptr ? test : build.binary(Op::or_else, any, test);
    }
    return any;
}

Value Checker::contains(const Value& member, const Value& set) {
    if (set.type->kind != Type::Kind::set) {
        mismatch(set, "a set");
    }
    const Expr* number = ordinal(clamped(member), set.type->element);
    constexpr std::size_t few = 32;
    if (set.members.empty() || set.members.size() > few) {
        return {boolean, call_library("sethas", {number, set.expr}), member.at};
    }
    return {boolean, once(number, [&](const Expr* kept) { return among(kept, set.members); }),
            member.at};
}

Value Checker::construct_set(const Type* element, std::vector<Value::Members> members,
                             Position at) {
    std::string bits(limits::set_members / 8, '\0');
    std::vector<Value::Members> computed;
    std::int64_t low = limits::set_members - 1;
    std::int64_t high = 0;
    bool has_calls = false;
    for (const Value::Members& range : members) {
        const Expr* last = range.last != nullptr ? range.last : range.first;
        low = std::min(low, std::max<std::int64_t>(range.first->low, 0));
        high = std::max(high, std::min(last->high, limits::set_members - 1));
        has_calls = has_calls || range.first->has_call || last->has_call;
        if (!range.first->is_constant() || !last->is_constant() || range.first->value < 0 ||
            last->value >= limits::set_members) {
            computed.push_back(range);
            continue;
        }
        for (std::int64_t member = range.first->value; member <= last->value; ++member) {
            bits[member / 8] = static_cast<char>(bits[member / 8] | 1 << member % 8);
        }
    }
    const Type* type = set_of(element, low, high);
    const Expr* set = constant_data(bits);
    if (!computed.empty()) {
        set =
            call_library("setunion", {set, set, build.address({temporaries->block(type->bytes)})});
    }
    for (const auto& [first, last] : computed) {
        set = last == nullptr ? call_library("setadd", {set, first})
                              : call_library("setaddrange", {set, first, last});
    }
    if (has_calls) {
        members.clear(); // a chain of comparisons might skip them
    }
    return {type, set, at, false, std::move(members)};
}

} // namespace callsim::pascal
