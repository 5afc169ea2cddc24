// Integers. A value that fits the machine's word is a plain tree. A wide one lies in memory, and
// the run-time library computes with it.

#include "callsim/toolchain/pascal/front/checker.hpp"

#include <algorithm>
#include <bit>

namespace callsim::pascal {
namespace {

Op integer_operation(std::string_view symbol) {
    static const std::map<std::string_view, Op> all = {
        {"+", Op::add},          {"-", Op::subtract},     {"*", Op::multiply}, {"div", Op::divide},
        {"mod", Op::modulo},     {"and", Op::bit_and},    {"or", Op::bit_or},  {"xor", Op::bit_xor},
        {"shl", Op::shift_left}, {"shr", Op::shift_right}};
    return all.at(symbol);
}

bool is_bitwise(Op op) {
    return op >= Op::bit_and && op <= Op::bit_xor;
}

bool is_ring_operation(Op op) {
    return op >= Op::add && op <= Op::multiply;
}

/// In 64 bits, which wrap. Nothing for what must fail when it runs.
std::optional<std::int64_t> fold_in_64_bits(Op op, std::int64_t a, std::int64_t b) {
    const auto x = static_cast<std::uint64_t>(a);
    const auto y = static_cast<std::uint64_t>(b);
    if (op == Op::divide || op == Op::remainder) {
        return b == 0 || (a == INT64_MIN && b == -1)
                   ? std::nullopt
                   : std::optional{op == Op::divide ? a / b : a % b};
    }
    if (op == Op::modulo) {
        return b <= 0 ? std::nullopt : std::optional{a % b < 0 ? a % b + b : a % b};
    }
    return op == Op::add        ? x + y
           : op == Op::subtract ? x - y
           : op == Op::multiply ? x * y
           : op == Op::bit_and  ? x & y
           : op == Op::bit_or   ? x | y
                                : x ^ y;
}

bool has_product(const Expr& tree) {
    return tree.is_checked && is_ring_operation(tree.op) &&
           (tree.op == Op::multiply || has_product(*tree.left) || has_product(*tree.right));
}

/// Turbo shifts a value of up to 32 bits in 32 bits, and the result of arithmetic in 64.
bool is_short(const Value& value) {
    const std::int64_t low = value.expr->is_constant() ? value.expr->value : value.type->low;
    const std::int64_t high = value.expr->is_constant() ? value.expr->value : value.type->high;
    return (value.expr->is_constant() || value.type->host != value.type) &&
           (low < 0 ? low >= INT32_MIN && high <= INT32_MAX : high <= UINT32_MAX);
}

} // namespace

Value Checker::whole_number(std::int64_t number, Position at) {
    const bool fits = number >= target.least_integer() && number <= target.maxint();
    return {fits ? integer : int64, build.constant(number), at};
}

Value Checker::narrowed(const Value& value) {
    if (!value.type->is_wide()) {
        return value;
    }
    const bool is_small =
        value.expr->is_constant() && !whole_number(value.expr->value, {}).type->is_wide();
    return {integer, is_small ? value.expr : call_library("narrow", {as_wide(value)}), value.at};
}

Value Checker::clamped(const Value& value) {
    return value.type->is_wide() ? Value{integer, call_library("clamp", {as_wide(value)}), value.at}
                                 : value;
}

const Expr* Checker::as_wide(const Value& value) {
    if (value.type->is_wide() && !value.expr->is_constant()) {
        return value.expr;
    }
    return target.word_bytes == 8 ? value.expr : widened(value.expr);
}

/// Arithmetic that might overflow the word is done wide too.
const Expr* Checker::widened(const Expr* tree) {
    if (tree->is_constant()) {
        std::vector<std::int64_t> words;
        for (std::int64_t bits = 0; bits < 64; bits += 8 * target.word_bytes) {
            words.push_back(tree->value >> bits);
        }
        return constant_words(words);
    }
    if (!tree->is_checked || !is_ring_operation(tree->op)) {
        return call_library("widen", {tree});
    }
    return operate_on_wides(tree->op, {integer, tree->left}, {integer, tree->right}).expr;
}

/// The same tree for one who wants only its low bits, which no overflow changes.
const Expr* Checker::wrapped(const Expr* tree) {
    if (!(tree->is_checked && is_ring_operation(tree->op)) && !is_bitwise(tree->op)) {
        return tree;
    }
    const Expr* left = wrapped(tree->left);
    const Expr* right = wrapped(tree->right);
    return left == tree->left && right == tree->right && !tree->is_checked
               ? tree
               : build.binary(tree->op, left, right);
}

const Expr* Checker::low_bits(const Expr* tree, const Type& type) {
    if (type.low == target.least_integer()) {
        return wrapped(tree);
    }
    if (tree->low >= type.low && tree->high <= type.high) {
        return tree;
    }
    const Expr* low = build.constant(type.low);
    const Expr* raised = build.binary(Op::subtract, wrapped(tree), low);
    return arithmetic(Op::add,
                      build.binary(Op::bit_and, raised, build.constant(type.high - type.low)), low);
}

Value Checker::cast(const Value& value, const Type* type) {
    const bool is_wide = value.type->is_wide();
    const Expr* tree = is_wide ? value.expr : ordinal(value);
    const auto mask =
        static_cast<std::uint64_t>(type->high) - static_cast<std::uint64_t>(type->low);
    if (!type->is_sized && type != character) {
        return {type, assignable_integer({is_wide ? int64 : integer, tree, value.at}, type),
                value.at};
    }
    if (tree->is_constant()) {
        const std::uint64_t kept = (static_cast<std::uint64_t>(tree->value) - type->low) & mask;
        return {type, build.constant(static_cast<std::int64_t>(kept + type->low)), value.at};
    }
    if (!type->is_wide()) {
        return {type, low_bits(is_wide ? call_library("lowword", {tree}) : tree, *type), value.at};
    }
    const bool fits = is_wide ? value.type->low >= type->low && value.type->high <= type->high
                              : !tree->is_checked && tree->low >= type->low;
    const Expr* wide = as_wide(value);
    return {type,
            fits || type == int64
                ? wide
                : call_library("lowbits", {wide, build.constant(std::popcount(mask)),
                                           build.constant(type->low < 0 ? 1 : 0)}),
            value.at};
}

const Expr* Checker::assignable_integer(const Value& value, const Type* type) {
    if (type->is_sized && (dialect->wraps_integers() || !has_checks)) {
        const Value kept = cast(value, type);
        return type->is_wide() ? as_wide(kept) : kept.expr;
    }
    if (!type->is_wide()) {
        return in_range(narrowed(value).expr, *type);
    }
    const Expr* wide = as_wide(value);
    return has_checks && type != int64
               ? call_library("checkwide", {wide, widened(build.constant(type->low)),
                                            widened(build.constant(type->high))})
               : wide;
}

/// It knows the range of its result, and checks only for an overflow that can happen.
const Expr* Checker::arithmetic(Op op, const Expr* left, const Expr* right) {
    __int128_t low = target.maxint();
    __int128_t high = target.least_integer();
    for (const __int128_t a : {left->low, left->high}) {
        for (const __int128_t b : {right->low, right->high}) {
            const __int128_t result = op == Op::add ? a + b : op == Op::subtract ? a - b : a * b;
            low = std::min(low, result);
            high = std::max(high, result);
        }
    }
    if (low < target.least_integer() || high > target.maxint()) {
        // On a narrow machine the mark also tells widened() that the word may not be enough.
        return build.binary(op, left, right,
                            target.word_bytes < 8 || (has_checks && dialect->checks_64_bits()));
    }
    Expr exact = *build.binary(op, left, right);
    if (exact.op == op) {
        exact.low = static_cast<std::int64_t>(low);
        exact.high = static_cast<std::int64_t>(high);
    }
    return build.make(exact);
}

const Expr* Checker::divide(Op op, const Value& left, const Value& right) {
    const Expr* divisor = right.expr;
    if (has_checks) {
        divisor = op == Op::modulo ? build.check(divisor, 1, target.maxint(), Failure::modulus)
                                   : build.check_nonzero(divisor, Failure::division);
    }
    if (op == Op::remainder && left.expr->low >= 0 && divisor->low > 0) {
        op = Op::modulo;
    }
    if (op == Op::remainder && target.is_stack_machine) {
        return once(left.expr, [&](const Expr* a) {
            return once(divisor, [&](const Expr* b) {
                return build.binary(Op::subtract, a,
                                    build.binary(Op::multiply, build.binary(Op::divide, a, b), b));
            });
        });
    }
    const bool may_overflow = op == Op::divide && divisor->low < 0 && divisor->high >= -1;
    return build.binary(op, left.expr, divisor, has_checks && may_overflow);
}

Value Checker::operate_on_wides(Op op, const Value& left, const Value& right) {
    static const std::map<Op, std::string_view> routines = {{Op::add, "wideadd"},
                                                            {Op::subtract, "widesubtract"},
                                                            {Op::multiply, "widemultiply"},
                                                            {Op::divide, "widedivide"},
                                                            {Op::remainder, "wideremainder"},
                                                            {Op::modulo, "widemodulo"},
                                                            {Op::bit_and, "wideand"},
                                                            {Op::bit_or, "wideor"},
                                                            {Op::bit_xor, "widexor"}};
    const Expr* first = as_wide(left);
    return {int64, call_library(routines.at(op), {first, as_wide(right)}), left.at};
}

Value Checker::operate_on_integers(std::string_view symbol, const Value& left, const Value& right) {
    for (const Value* operand : {&left, &right}) {
        if (!operand->type->is_wide()) {
            ordinal(*operand, integer);
        }
    }
    Op op = integer_operation(symbol);
    op = op == Op::modulo && dialect->mod_has_sign_of_dividend() ? Op::remainder : op;
    if (op == Op::shift_left || op == Op::shift_right) {
        return shift(op, left, narrowed(right));
    }
    const bool is_exact = dialect->computes_in_64_bits();
    const bool is_wide = left.type->is_wide() || right.type->is_wide();
    if ((is_exact || is_wide) && left.expr->is_constant() && right.expr->is_constant()) {
        if (const auto result = fold_in_64_bits(op, left.expr->value, right.expr->value)) {
            return whole_number(*result, left.at);
        }
    }
    // The remainder of a product is how random numbers and hashes are made.
    if (is_wide || (op == Op::remainder && target.word_bytes < 8 && has_product(*left.expr))) {
        const Value result = operate_on_wides(op, left, right);
        const bool is_small = (op == Op::remainder || op == Op::modulo) && !right.type->is_wide();
        return is_small ? Value{integer, call_library("lowword", {result.expr}), left.at} : result;
    }
    if (is_bitwise(op)) {
        const bool is_masked = op == Op::bit_and && right.expr->low >= 0;
        return {left.type == right.type && left.type->is_sized ? left.type : integer,
                build.binary(op, is_masked ? wrapped(left.expr) : left.expr, right.expr), left.at};
    }
    return {integer,
            !is_ring_operation(op) ? divide(op, left, right)
            : is_exact             ? arithmetic(op, left.expr, right.expr)
                                   : build.binary(op, left.expr, right.expr, has_checks),
            left.at};
}

Value Checker::shift(Op op, const Value& number, const Value& count) {
    const bool is_left = op == Op::shift_left;
    const bool is_constant = number.expr->is_constant() && count.expr->is_constant();
    const bool is_in_32_bits = is_short(number) && !is_constant;
    const Expr* bits =
        build.binary(Op::bit_and, count.expr, build.constant(is_in_32_bits ? 31 : 63));
    if (is_constant) {
        const auto pattern = static_cast<std::uint64_t>(number.expr->value);
        return whole_number(
            static_cast<std::int64_t>(is_left ? pattern << bits->value : pattern >> bits->value),
            number.at);
    }
    const bool is_signed =
        number.type->low < 0 && !(number.expr->is_constant() && number.expr->value > INT32_MAX);
    const Type* unsigned_32 = integers(0, UINT32_MAX, "cardinal", true);
    const Type* own_32 = is_signed ? integers(INT32_MIN, INT32_MAX, "longint", true) : unsigned_32;
    const bool stays_in_word = bits->is_constant() && bits->value < 8 * target.word_bytes - 1;
    if (!number.type->is_wide() && stays_in_word && is_left) {
        const Value product{
            integer,
            arithmetic(Op::multiply, number.expr, build.constant(std::int64_t{1} << bits->value)),
            number.at};
        return is_in_32_bits && !own_32->is_wide() ? cast(product, own_32) : product;
    }
    if (!number.type->is_wide() && stays_in_word && number.expr->low >= 0) {
        return {
            number.type,
            build.binary(Op::divide, number.expr, build.constant(std::int64_t{1} << bits->value)),
            number.at};
    }
    const Value pattern = is_in_32_bits && !is_left ? cast(number, unsigned_32) : number;
    const Value result{
        int64, call_library(is_left ? "shiftedleft" : "shiftedright", {as_wide(pattern), bits}),
        number.at};
    return is_in_32_bits ? cast(result, own_32) : result;
}

Value Checker::complement(const Value& operand) {
    const Type& type = *operand.type;
    const bool is_unsigned = type.is_sized && type.low == 0 && !operand.expr->is_constant();
    return operate_on_integers("xor", operand,
                               whole_number(is_unsigned ? type.high : -1, operand.at));
}

const Expr* Checker::relate_integers(Relation relation, const Value& left, const Value& right) {
    if ((left.expr->is_constant() && right.expr->is_constant()) ||
        (!left.type->is_wide() && !right.type->is_wide())) {
        return build.compare(relation, left.expr, right.expr);
    }
    const Expr* first = as_wide(left);
    return build.compare(relation, call_library("widecompare", {first, as_wide(right)}),
                         build.constant(0));
}

} // namespace callsim::pascal
