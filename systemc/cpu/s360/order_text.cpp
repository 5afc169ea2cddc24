#include "callsim/cpu/s360/order_text.hpp"

#include <fmt/format.h>

namespace callsim::s360 {
namespace {

template <auto Last, typename Text, std::size_t Size>
const Text& text_for(decltype(Last) value, const Text (&texts)[Size]) {
    static_assert(Size == static_cast<std::size_t>(Last) + 1);
    return texts[static_cast<std::size_t>(value)];
}

struct FunctionText {
    std::string_view name;
    std::string_view pattern;
};

// clang-format off
constexpr std::string_view place_names[] = {
    "", "", "L", "R", "M", "H", "F", "Q", "G", "G1", "G2", "J", "MD", "LB", "MB", "S0", "S1",
    "OP", "BD", "BUFFER", "IAR", "SAR", "SDR", "MARKS", "REFETCH", "SUBJECT",
    "PSW.left", "PSW.right", "CC", "PSW.mask", "PSW.code", "KEY",
    "R1", "R1|1", "R1_or_0", "R2", "R2|1", "B", "r1", "r2", "r[J]", "W0", "W1", "WORK[J]", "WORK.bit[G1]",
    "SUM", "W", "carry", "overflow", "greater", "cc_bit", "zone", "sign_code", "fetched", "byte_ready",
    "in_last_word", "lengths_fit", "request.psw", "request.code"};

constexpr FunctionText function_texts[] = {
    {"pass", "{0}"}, {"add", "{0} + {1}"}, {"subtract", "{0} - {1}"},
    {"subtract", "{0} - {1} - borrow"}, {"add", "{0} + ({1} if MD is odd)"},
    {"divide", "divide_bit({0}:F, {1})"}, {"double decimal", "decimal(2 * {0} + {1})"},
    {"add", "{0} + {1}"}, {"add", "{0} + {1}"}, {"add", "next_word({0})"},
    {"subtract", "previous_word({0})"}, {"invert", "~{0}"}, {"give sign", "{0} with the sign of {1}"},
    {"extend", "extend({0})"}, {"correct decimal", "correct({0})"},
    {"halve decimal", "correct({0} >> 1)"},
    {"shift left", "{0}:{1} << 1"}, {"shift left", "{0}:{1} << 4"},
    {"shift right", "{1}:{0} >> 1"}, {"shift right", "{1}:{0} >> 4"},
    {"", "{0} & {1}"}, {"", "{0} | {1}"}, {"", "{0} ^ {1}"}, {"", "{0} & ~{1}"}, {"", "{0} | ~{1}"},
    {"", "op({0}, {1})"}, {"", "{0}:{1}"}, {"", "2 * {0} + {1}"},
    {"", "sign({0})"}, {"", "order({0})"}, {"", "logical_order({0})"}, {"", "carry:({0} != 0)"},
    {"", "({0} != 0)"}, {"", "2 * ({0} != 0)"}, {"", "({0} == 0 ? 3 : 1)"},
    {"", "{0} up to MB, then {1}"}, {"", "{0} + length"}, {"", "R <- {0}"}, {"", "PSW <- {0}:{1}"},
    {"", "padding: WORK <- the decimal result"},
    {"", "read [{0}]"}, {"", "fetch [{0}]"}, {"", "write [{0}]"}, {"", "write [{0}] under key 0"},
    {"", "read and hold [{0}]"}, {"", "rewrite [{0}]"}};

constexpr std::string_view fault_names[] = {
    "specification", "specification", "specification", "specification", "specification",
    "specification", "addressing", "privileged-operation", "execute", "data", "data",
    "fixed-point-overflow", "decimal-overflow", "fixed-point-divide", "fixed-point-divide"};

constexpr std::string_view selector_texts[] = {"", "[LB]", "[MB]", ".half[MB]"};
constexpr std::string_view view_patterns[] = {
    "{}", "{}*", "sign({})", "bad_digits({})", "minus({})", "plus({})"};

constexpr std::pair<micro::Operand, std::string_view> field_names[] = {
    {micro::opcode, "opcode"}, {micro::i2, "I2"}, {micro::r1_field, "#R1"},
    {micro::r2_field, "#R2"}, {micro::displacement, "D"}};
// clang-format on

std::string number_text(Word value) {
    return value < 16 ? std::to_string(value) : fmt::format("0x{:X}", value);
}

/// A byte by its number from the left, as in storage; other bits by their numbers from the right.
std::string part_text(const micro::Operand& operand) {
    const bool is_picked = operand.selector != micro::Selector::none;
    if (is_picked && operand.width == 4) {
        return operand.lowest == 0 ? ".low" : ".high";
    }
    if (operand.width == 32 || (is_picked && operand.width >= 8)) {
        return "";
    }
    if (operand.width == 16) {
        return operand.lowest == 0 ? ".right" : ".left";
    }
    if (operand.width == 8) {
        return fmt::format("[{}]", 3 - operand.lowest / 8);
    }
    return operand.width == 1
               ? fmt::format("<{}>", operand.lowest)
               : fmt::format("<{}:{}>", operand.lowest + operand.width - 1, operand.lowest);
}

std::string test_text(const micro::Test& test) {
    const std::string of = text_of(test.of);
    if (test.mask == micro::sign_bit) {
        return of + (test.is_equal ? " >= 0" : " < 0");
    }
    return fmt::format("{} {} {}",
                       test.mask == ~Word{0} ? of
                                             : fmt::format("({} & {})", of, number_text(test.mask)),
                       test.is_equal ? "==" : "!=", number_text(test.value));
}

std::string condition_text(const micro::Condition& condition) {
    return test_text(condition.first) +
           (condition.second.mask != 0 ? " and " + test_text(condition.second) : "");
}

std::string transfer_text(const micro::Action& action) {
    const std::string value =
        action.b == micro::Operand{micro::minus_one}
            ? text_of(action.a) + " - 1"
            : fmt::format(
                  fmt::runtime(
                      text_for<micro::Function::rewrite>(action.function, function_texts).pattern),
                  text_of(action.a), text_of(action.b));
    std::string target = text_of(action.target);
    if (target.empty()) {
        target = action.unit == micro::Unit::adder   ? "SUM"
                 : action.unit == micro::Unit::mover ? "W"
                                                     : "";
    }
    return fmt::format("{}{}{}{}", action.streams ? "next byte: " : "", target,
                       target.empty() ? "" : " <- ", value);
}

} // namespace

std::string text_of(const micro::Operand& operand) {
    if (operand.place == micro::Place::constant) {
        return number_text(operand.constant);
    }
    for (const auto& [field, name] : field_names) {
        if (field == operand) {
            return std::string{name};
        }
    }
    return fmt::format(
        fmt::runtime(text_for<micro::View::plus>(operand.view, view_patterns)),
        fmt::format("{}{}{}", text_for<micro::Place::request_code>(operand.place, place_names),
                    text_for<micro::Selector::half_at_mb>(operand.selector, selector_texts),
                    part_text(operand)));
}

std::string text_of(const micro::Order& order) {
    const micro::Action& action = order.action;
    const std::string_view fault = text_for<micro::Fault::conversion>(action.fault, fault_names);
    switch (action.unit) {
    case micro::Unit::wait:
        return "wait while storage takes SDR";
    case micro::Unit::padding:
        return "padding";
    case micro::Unit::require:
        return fmt::format("{} exception unless {}", fault, condition_text(action.condition));
    case micro::Unit::trap:
        return fmt::format("{} exception if {}", fault, condition_text(action.condition));
    case micro::Unit::branch:
        return fmt::format(
            "{}go to {}",
            action.condition.first.mask == 0 ? "" : "if " + condition_text(action.condition) + " ",
            order.destination);
    case micro::Unit::early_note:
    case micro::Unit::note:
        return {};
    default:
        return transfer_text(action);
    }
}

std::string_view name_of(micro::Function function) {
    return text_for<micro::Function::rewrite>(function, function_texts).name;
}

} // namespace callsim::s360
