#include "callsim/cpu/samson/microcode_text.hpp"
#include "callsim/cpu/samson/operations.hpp"
#include "callsim/cpu/samson/user_microcode.hpp"

#include <fmt/format.h>

#include <set>

namespace callsim::samson::micro {
namespace {

using microcode::Error;

/// No descriptor or record is longer.
constexpr Word farthest_cell = Segment::first_frame;

/// The words of the language are those that the built-in routines use, on any stack.
class Vocabulary {
public:
    std::map<std::string, Value, std::less<>> values;
    std::map<std::string, Order> operations; ///< by pattern

    Vocabulary() {
        add(&nothing);
        std::set<const Place*> places;
        for (const Order& order : built_in_program()->orders) {
            add(order.operation);
            for (const Value& value : {order.target, order.arguments[0], order.arguments[1],
                                       order.arguments[2], order.condition.a, order.condition.b}) {
                places.insert(value.place);
            }
        }
        places.erase(nullptr);
        places.erase(&constant);
        for (const Place* place : places) {
            const Word last = place->name.find('#') != std::string_view::npos ? max_need : 0;
            for (const std::size_t stack : all_stacks) {
                for (Word number = 0; number <= last; ++number) {
                    const Value value = (*place)(stack, number);
                    values.emplace(microcode::normal(name_of(value)), value);
                }
            }
        }
    }

private:
    void add(const Operation* operation) {
        for (const std::size_t stack : all_stacks) {
            if (operation != nullptr) {
                operations.emplace(microcode::normal(on_stack(operation->text, stack)),
                                   operation->on(stack));
            }
        }
    }
};

const Vocabulary& vocabulary() {
    static const Vocabulary known;
    return known;
}

std::optional<Value> readable(std::string_view text) {
    if (const auto found = vocabulary().values.find(text); found != vocabulary().values.end()) {
        return found->second.place->read != nullptr ? std::optional{found->second} : std::nullopt;
    }
    const bool is_negative = text.starts_with('-');
    const auto number = microcode::number_in(text.substr(is_negative ? 1 : 0), 10);
    if (!number || *number > (is_negative ? Word{1} << 31 : ~Word{0})) {
        return std::nullopt;
    }
    return Value{low_word(is_negative ? 0 - *number : *number)};
}

[[noreturn]] void refuse_value(std::string_view text, unsigned line) {
    if (text.find_first_of("+-*&|^<>=(", 1) != std::string_view::npos) {
        throw Error{line, fmt::format("{:?} is an operation, and cannot be an operand too; give it "
                                      "a step of its own, and a latch",
                                      text)};
    }
    std::vector<std::string> names;
    for (const auto& [name, value] : vocabulary().values) {
        names.push_back(name);
    }
    microcode::refuse_unknown(line, text, "a register, a latch or a number of 32 bits", names);
}

Value value_in(std::string_view text, unsigned line) {
    const std::optional<Value> value = readable(text);
    if (!value) {
        refuse_value(text, line);
    }
    return *value;
}

/// The bus interface can select a cell near a latch's address. Any other sum takes the ALU.
void set_address(Order& order, std::string_view text, unsigned line) {
    const std::size_t plus = readable(text) ? std::string_view::npos : text.rfind('+');
    order.arguments[0] = value_in(text.substr(0, plus), line);
    if (plus == std::string_view::npos) {
        return;
    }
    const auto offset = microcode::number_in(text.substr(plus + 1), 10);
    if (!offset || *offset > farthest_cell || order.arguments[0].place->reading != 0) {
        throw Error{line, fmt::format("an address can add only a number up to {}, and not to a "
                                      "stack's register; form {:?} in an earlier step",
                                      farthest_cell, text)};
    }
    order.displacement = static_cast<std::uint8_t>(*offset);
}

std::optional<Order> match_operation(std::string_view text, bool has_target, unsigned line) {
    // The second try takes any operands, to say what is wrong with them.
    for (const bool is_strict : {true, false}) {
        for (const auto& [pattern, known] : vocabulary().operations) {
            const bool is_transfer = (known.uses & takes_address) != 0;
            const auto parts = microcode::match(pattern, text, [&](std::string_view part) {
                return !is_strict || is_transfer || readable(part);
            });
            if (!parts || ((known.uses & gives_value) != 0) != has_target) {
                continue;
            }
            Order order = known;
            for (std::size_t index = 0; index < parts->size(); ++index) {
                if (index == 0 && is_transfer) {
                    set_address(order, parts->front(), line);
                } else {
                    order.arguments.at(index) = value_in((*parts)[index], line);
                }
            }
            return order;
        }
    }
    return std::nullopt;
}

[[noreturn]] void refuse_order(std::string_view text, unsigned line) {
    std::vector<std::string> patterns{"return", "goto {}", "call {}"};
    for (const auto& [pattern, order] : vocabulary().operations) {
        patterns.push_back(((order.uses & gives_value) != 0 ? "{} <- " : "") +
                           on_stack(order.operation->text, order.stack));
    }
    microcode::refuse_unknown(line, text, "an order of this datapath", patterns);
}

} // namespace

Order parse_action(const std::string& text, unsigned line) {
    const std::string whole_text = microcode::normal(text);
    if (const std::optional<Order> order = match_operation(whole_text, false, line)) {
        return *order;
    }
    const std::size_t arrow = whole_text.find("<-");
    if (arrow == std::string::npos || whole_text.starts_with("write")) {
        refuse_order(text, line);
    }
    const std::string target = whole_text.substr(0, arrow);
    const std::string result = whole_text.substr(arrow + 2);
    const auto found = vocabulary().values.find(target);
    const Value written =
        found != vocabulary().values.end() ? found->second : value_in(target, line);
    if (written.place->write == nullptr) {
        throw Error{line, fmt::format("{:?} can only be read", target)};
    }
    if (const std::optional<Value> value = readable(result)) {
        return set(written, *value);
    }
    if (const std::optional<Order> order = match_operation(result, true, line)) {
        return set(written, *order);
    }
    if (result.find_first_of(" ([") == std::string::npos) {
        refuse_value(result, line);
    }
    refuse_order(text, line);
}

Condition parse_condition(const microcode::Order& order, unsigned line) {
    using Test = Condition::Test;
    const std::string text = microcode::normal(order.condition);
    if (text.empty()) {
        return {};
    }
    for (const auto& [pattern, test] :
         {std::pair{"{}=={}", Test::equal}, {"{}!={}", Test::unequal}, {"{}<{}", Test::below}}) {
        if (const auto parts =
                microcode::match(pattern, text, [](std::string_view) { return true; })) {
            if (order.is_negated) {
                throw Error{line, R"("unless" takes one value; write a comparison with "if")"};
            }
            return {test, value_in(parts->front(), line), value_in(parts->back(), line)};
        }
    }
    return {order.is_negated ? Test::equal : Test::unequal, value_in(text, line), Word{0}};
}

} // namespace callsim::samson::micro
