#include "callsim/toolchain/pascal/builder.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

namespace callsim::pascal {
namespace {

std::optional<std::int64_t> fold(Op op, std::int64_t a, std::int64_t b) {
    std::int64_t result = 0;
    const auto unless = [&result](bool overflows) {
        return overflows ? std::nullopt : std::optional{result};
    };
    switch (op) {
    case Op::add:
        return unless(__builtin_add_overflow(a, b, &result));
    case Op::subtract:
        return unless(__builtin_sub_overflow(a, b, &result));
    case Op::multiply:
        return unless(__builtin_mul_overflow(a, b, &result));
    case Op::divide:
        return b == 0 || a == INT64_MIN ? std::nullopt : std::optional{a / b};
    case Op::modulo:
        return b <= 0 ? std::nullopt : std::optional{a % b < 0 ? a % b + b : a % b};
    case Op::bit_and:
    case Op::and_then:
        return a & b;
    case Op::bit_or:
    case Op::or_else:
        return a | b;
    case Op::bit_xor:
        return a ^ b;
    default:
        return std::nullopt;
    }
}

std::optional<double> fold_reals(Op op, double a, double b) {
    if (op == Op::divide) {
        return b == 0 ? std::nullopt : std::optional{a / b};
    }
    return op == Op::add ? a + b : op == Op::subtract ? a - b : a * b;
}

bool holds(Relation relation, std::int64_t a, std::int64_t b) {
    return std::array{
        a == b, a != b, (a < b), a >= b, (a > b), a <= b}[static_cast<unsigned>(relation)];
}

} // namespace

std::string_view message_of(Failure failure) {
    constexpr std::array messages = {
        "a value is out of range",
        "an index is out of range",
        "a nil pointer is followed",
        "integer overflow: the result is beyond maxint",
        "the stack is full",
        "division by zero",
        "the right operand of mod is not positive",
        "no label of the case statement matches",
        "the heap is full",
        "a nil pointer is disposed of",
        "the input does not hold a number that fits",
        "reading past the end of the input",
        "a coroutine has reached its end without a transfer",
        "the function is not defined for this argument",
        "r3, SP or BP does not hold what the compiler believed",
        "a real is too large",
        "the file is not open for this: reset it to read, or rewrite it to write",
        "a string is longer than the limit of 255 characters",
        "an assertion has failed",
        "the program has halted with an error code",
        "the values do not suit the pattern of format, which has only %d, %u, %x, %f and %s",
    };
    return messages.at(static_cast<std::size_t>(failure));
}

const Expr* Builder::make(Expr expr) {
    expr.low = std::max(expr.low, target_.least_integer());
    expr.high = std::min(expr.high, target_.maxint());
    expr.has_call = expr.op == Op::call;
    expr.height = 1;
    expr.need = 1;
    unsigned busy = 0;
    for_each_operand(expr, [&](const Expr& operand) {
        if (target_.is_stack_machine || !operand.is_operand()) {
            expr.need = std::max(expr.need, busy + operand.need);
        }
        ++busy;
        expr.has_call = expr.has_call || operand.has_call;
        expr.height = std::max(expr.height, operand.height + 1);
    });
    if ((expr.op == Op::call && !target_.is_stack_machine) ||
        has_fixed_registers(expr.op, target_)) {
        expr.need = target_.registers; // no other part of a tree stays in a register over it
    }
    return &program_.expr_store.emplace_back(expr);
}

const Expr* Builder::constant(std::int64_t value, Bank bank) {
    return make({.bank = bank, .value = value, .low = value, .high = value});
}

const Expr* Builder::real(double value) {
    return make({.bank = Bank::real, .real = value});
}

const Expr* Builder::load(const Place& place, Bank bank) {
    return make({.op = Op::load, .bank = bank, .place = place});
}

const Expr* Builder::address(const Place& place) {
    if (place.variable == nullptr && place.index == nullptr && place.offset == 0) {
        return place.base;
    }
    return make({.op = Op::address, .bank = Bank::address, .place = place});
}

const Expr* Builder::frame(Procedure* procedure) {
    return make({.op = Op::frame, .bank = Bank::address, .procedure = procedure});
}

const Expr* Builder::call(Call call) {
    const Call& kept = program_.call_store.emplace_back(std::move(call));
    return make({.op = Op::call, .bank = kept.result, .call = &kept});
}

const Expr* Builder::unary(Op op, const Expr* operand, Bank bank, bool is_checked) {
    const bool is_integer = operand->bank == Bank::integer;
    if (operand->is_constant()) {
        if (op == Op::negate && !is_integer) {
            return real(-operand->real);
        }
        if (op == Op::negate && operand->value != target_.least_integer()) {
            return constant(-operand->value);
        }
        if (op == Op::logical_not) {
            return constant(operand->value == 0 ? 1 : 0);
        }
        if (op == Op::convert && is_integer && bank == Bank::real) {
            return real(static_cast<double>(operand->value));
        }
    }
    Expr expr{.op = op, .bank = bank, .left = operand, .is_checked = is_checked};
    if (op == Op::logical_not) {
        expr.low = 0;
        expr.high = 1;
    }
    return make(expr);
}

/// Null if there is no simpler form.
const Expr* Builder::simplified(Op op, const Expr* left, const Expr* right) {
    if (!right->is_constant()) {
        return nullptr;
    }
    if (left->bank == Bank::real) {
        const auto result = fold_reals(op, left->real, right->real);
        return left->is_constant() && result && __builtin_isfinite(*result) != 0 ? real(*result)
                                                                                 : nullptr;
    }
    if (const auto result =
            left->is_constant() ? fold(op, left->value, right->value) : std::nullopt;
        result && *result >= target_.least_integer() && *result <= target_.maxint()) {
        return constant(*result);
    }
    const bool adds = op == Op::add || op == Op::subtract;
    const bool scales = op == Op::multiply || op == Op::divide;
    if ((adds && right->value == 0) || (scales && right->value == 1)) {
        return left;
    }
    if (op == Op::modulo && right->value > 0 && std::has_single_bit(std::uint64_t(right->value))) {
        return binary(Op::bit_and, left, constant(right->value - 1));
    }
    if (op == Op::divide && right->value > 0 && left->low >= 0 &&
        std::has_single_bit(std::uint64_t(right->value))) {
        return binary(Op::shift_right, left,
                      constant(std::countr_zero(std::uint64_t(right->value))));
    }
    return nullptr;
}

const Expr* Builder::binary(Op op, const Expr* left, const Expr* right, bool is_checked) {
    if ((op == Op::add || op == Op::multiply) && left->is_constant()) {
        std::swap(left, right);
    }
    if (const Expr* simpler = simplified(op, left, right)) {
        return simpler;
    }
    Expr expr{.op = op, .bank = left->bank, .left = left, .right = right, .is_checked = is_checked};
    if (op == Op::and_then || op == Op::or_else) {
        expr.low = 0;
        expr.high = 1;
    } else if ((op == Op::modulo || op == Op::bit_and) && right->low > 0) {
        expr.low = 0;
        expr.high = op == Op::modulo ? right->high - 1 : right->high;
    }
    return make(expr);
}

const Expr* Builder::compare(Relation relation, const Expr* left, const Expr* right) {
    if (left->is_constant() && right->is_constant() && left->bank != Bank::real) {
        return constant(holds(relation, left->value, right->value) ? 1 : 0);
    }
    if (left->is_constant()) {
        std::swap(left, right);
        relation = mirrored(relation);
    }
    return make({.op = Op::compare,
                 .left = left,
                 .right = right,
                 .low = 0,
                 .high = 1,
                 .relation = relation});
}

const Expr* Builder::check(const Expr* value, std::int64_t low, std::int64_t high,
                           Failure failure) {
    if (value->low >= low && value->high <= high) {
        return value;
    }
    return make({.op = Op::check, .left = value, .low = low, .high = high, .failure = failure});
}

const Expr* Builder::check_nonzero(const Expr* value, Failure failure) {
    if (value->bank == Bank::integer && (value->low > 0 || value->high < 0)) {
        return value;
    }
    return make({.op = Op::check_nonzero, .bank = value->bank, .left = value, .failure = failure});
}

const Expr* Builder::then(const Expr* first, const Expr* second, Variable* kept) {
    return make({.op = Op::sequence,
                 .bank = second->bank,
                 .left = first,
                 .right = second,
                 .place = {kept},
                 .low = second->low,
                 .high = second->high});
}

Place Builder::place_at(const Expr* address) {
    return address->op == Op::address ? address->place : Place{.base = address};
}

Place Builder::element(Place place, const Expr* index, std::int64_t low, std::int64_t scale) {
    std::int64_t distance = 0;
    if (index->is_constant() && !__builtin_sub_overflow(index->value, low, &distance) &&
        distance >= 0 && distance <= target_.memory_bytes / scale) {
        place.offset += distance * scale;
        return place;
    }
    if (place.index != nullptr) {
        place = {.base = address(place)};
    }
    constexpr std::int64_t near = 4096;
    // a[i + 1] is the element i of an array that starts one further on.
    if ((index->op == Op::add || index->op == Op::subtract) && !index->is_checked &&
        target_.has_negative_offsets && index->right->is_constant() && index->right->value >= 0 &&
        index->right->value <= near / scale) {
        place.offset += (index->op == Op::add ? scale : -scale) * index->right->value;
        index = index->left;
    }
    if (low >= -near / scale && low <= (target_.has_negative_offsets ? near / scale : 0)) {
        place.offset -= low * scale;
    } else {
        index = binary(Op::subtract, index, constant(low));
    }
    place.index = index;
    place.scale = scale;
    return place;
}

Variable* Builder::variable(Variable variable) {
    variable.id = static_cast<unsigned>(program_.variable_store.size());
    return &program_.variable_store.emplace_back(std::move(variable));
}

Variable* Temporaries::take(Bank bank, std::int64_t block_bytes) {
    std::vector<Variable*>& spare = free_[{bank, block_bytes}];
    if (spare.empty()) {
        spare.push_back(owner_.locals.emplace_back(
            build_.variable({.name = {},
                             .owner = &owner_,
                             .bytes = block_bytes != 0 ? block_bytes : build_.bytes_of(bank),
                             .bank = bank,
                             .is_scalar = block_bytes == 0,
                             .is_private = block_bytes == 0 && !owner_.is_unwind_target})));
    }
    taken_.push_back(spare.back());
    spare.pop_back();
    return taken_.back();
}

void Temporaries::release(std::size_t mark) {
    for (; taken_.size() > mark; taken_.pop_back()) {
        Variable* variable = taken_.back();
        free_[{variable->bank, variable->is_scalar ? 0 : variable->bytes}].push_back(variable);
    }
}

} // namespace callsim::pascal
