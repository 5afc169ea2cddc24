// Reals. A machine with registers for them gets plain trees. On any other they lie in memory, and
// the x87 or the run-time library computes with them. Every way gives IEEE 754's doubles.

#include "callsim/toolchain/pascal/front/checker.hpp"

#include <array>
#include <bit>
#include <cmath>

namespace callsim::pascal {
namespace {

/// The record that soft_reals.pas describes.
std::vector<std::int64_t> soft_real_words(double number) {
    constexpr int digit_bits = 14;
    int power = 0;
    const auto digits =
        static_cast<std::int64_t>(std::ldexp(std::frexp(std::abs(number), &power), 4 * digit_bits));
    if (!std::isnormal(number)) {
        return {0, 0, 0, 0, 0};
    }
    std::vector<std::int64_t> words = {(number < 0 ? -1 : 1) * (power + std::int64_t{1023})};
    for (int place = 3; place >= 0; --place) {
        words.push_back(digits >> place * digit_bits & ((1 << digit_bits) - 1));
    }
    return words;
}

double constant_function(std::string_view name, double x) {
    return name == "abs"    ? std::abs(x)
           : name == "sqrt" ? std::sqrt(x)
           : name == "sin"  ? std::sin(x)
           : name == "cos"  ? std::cos(x)
           : name == "exp"  ? std::exp(x)
           : name == "ln"   ? std::log(x)
                            : std::atan(x);
}

} // namespace

const Expr* Checker::as_real(const Value& value) {
    if (value.type->is_real()) {
        return value.expr;
    }
    if (!is_integer(*value.type)) {
        mismatch(value, "a number");
    }
    if (value.expr->is_constant()) {
        return build.real(static_cast<double>(value.expr->value));
    }
    const bool may_overflow =
        dialect->computes_in_64_bits() && value.expr->is_checked && target.word_bytes == 2;
    if (value.type->is_wide() || may_overflow) {
        return call_library("widetoreal", {as_wide(value)});
    }
    return target.has_reals ? build.unary(Op::convert, value.expr, Bank::real)
                            : compute_real(Primitive::real_from_integer, {value.expr});
}

/// Gives a constant its place in memory, on a machine that needs that.
const Expr* Checker::stored_real(const Expr* number) {
    if (target.has_reals || number->bank != Bank::real) {
        return number;
    }
    const auto bytes = std::bit_cast<std::array<char, sizeof(double)>>(number->real);
    return target.has_x87 ? constant_data({bytes.begin(), bytes.end()})
                          : constant_words(soft_real_words(number->real));
}

const Expr* Checker::compute_real(Primitive operation, std::vector<const Expr*> operands) {
    for (const Expr*& operand : operands) {
        operand = stored_real(operand);
    }
    if (!target.has_x87) {
        constexpr std::array routines = {"softadd",         "softsubtract", "softmultiply",
                                         "softdivide",      "softroot",     "softcopy",
                                         "softfrominteger", "softcompare",  "softtruncate"};
        return call_library(
            routines.at(static_cast<int>(operation) - static_cast<int>(Primitive::real_add)),
            std::move(operands));
    }
    if (operation >= Primitive::real_compare) {
        return build.call(
            {.primitive = operation, .arguments = std::move(operands), .has_result = true});
    }
    const Expr* result = operands.emplace_back(temporary_for(*real));
    return build.then(build.call({.primitive = operation, .arguments = std::move(operands)}),
                      result);
}

Value Checker::operate_on_reals(Op op, const Value& left, const Value& right) {
    const Type* type = left.type->is_rounded || right.type->is_rounded ? extended : real;
    const Expr* first = as_real(left);
    const Expr* second = as_real(right);
    if (target.has_reals || (first->is_constant() && second->is_constant())) {
        if (const Expr* result = build.binary(op, first, second, has_checks);
            target.has_reals || result->is_constant()) {
            return {type, result, left.at};
        }
    }
    const auto operation = static_cast<Primitive>(static_cast<int>(Primitive::real_add) +
                                                  static_cast<int>(op) - static_cast<int>(Op::add));
    return {type, compute_real(operation, {first, second}), left.at};
}

const Expr* Checker::relate_reals(Relation relation, const Value& left, const Value& right) {
    const Expr* first = as_real(left);
    const Expr* second = as_real(right);
    return target.has_reals
               ? build.compare(relation, first, second)
               : build.compare(relation, compute_real(Primitive::real_compare, {first, second}),
                               build.constant(0));
}

Value Checker::whole_part(const Expr* number, bool rounds) {
    const bool is_to_even = rounds && dialect->rounds_halves_to_even();
    const double rounded = !rounds      ? std::trunc(number->real)
                           : is_to_even ? std::nearbyint(number->real)
                                        : std::round(number->real);
    if (dialect->is_turbo() && number->is_constant() && std::abs(rounded) < 9e18) {
        return whole_number(static_cast<std::int64_t>(rounded), {});
    }
    if (rounds && !is_to_even && target.has_reals) {
        return {integer, build.unary(Op::round, number, Bank::integer)};
    }
    if (rounds) {
        number = call_library(is_to_even ? "nearesteven" : "nearest", {stored_real(number)});
    }
    if (dialect->computes_in_64_bits() && target.word_bytes < 8) {
        return {int64, call_library("realtowide", {stored_real(number)})};
    }
    return {integer, target.has_reals ? build.unary(Op::convert, number, Bank::integer)
                                      : compute_real(Primitive::real_truncate, {number})};
}

Value Checker::real_function(std::string_view name, const Value& argument) {
    const Expr* number = as_real(argument);
    const Type* own = argument.type->is_real() ? argument.type : extended;
    const auto native = [&](Op op) {
        return Value{own, build.unary(op, number, Bank::real), argument.at};
    };
    if (name == "trunc" || name == "round") {
        return whole_part(number, name == "round");
    }
    if (name == "negate") {
        return target.has_reals || number->is_constant()
                   ? native(Op::negate)
                   : operate_on_reals(Op::subtract, {real, build.real(0), argument.at}, argument);
    }
    if (dialect->is_turbo() && number->is_constant()) {
        if (const double result = constant_function(name, number->real); std::isfinite(result)) {
            return {extended, build.real(result)};
        }
    }
    if (target.has_reals && (name == "sqrt" || name == "abs")) {
        return native(name == "abs" ? Op::absolute : Op::square_root);
    }
    if (name == "sqrt") {
        return {own, compute_real(Primitive::real_root, {number})};
    }
    return {name == "abs" ? own : extended,
            call_library("real" + std::string{name}, {stored_real(number)})};
}

} // namespace callsim::pascal
