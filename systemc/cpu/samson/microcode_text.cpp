#include "callsim/cpu/samson/microcode_text.hpp"

#include <fmt/format.h>

namespace callsim::samson {
namespace micro {
namespace {

std::string action_text(const Program& program, const Order& order) {
    switch (order.kind) {
    case Order::Kind::go_to:
        return fmt::format("goto {}", order.label);
    case Order::Kind::call:
        return "call " + program.routines[order.where].name;
    case Order::Kind::leave:
        return "return";
    default:
        break;
    }
    const std::string pattern =
        order.operation != nullptr ? on_stack(order.operation->text, order.stack) : "{}";
    const std::string offset =
        order.displacement != 0 ? fmt::format(" + {}", order.displacement) : "";
    const std::string text =
        fmt::format(fmt::runtime(pattern), name_of(order.arguments[0]) + offset,
                    name_of(order.arguments[1]), name_of(order.arguments[2]));
    return order.target.place != nullptr ? name_of(order.target) + " <- " + text : text;
}

microcode::Order words_of(const Program& program, const Order& order) {
    using Test = Condition::Test;
    const Condition& condition = order.condition;
    microcode::Order written{action_text(program, order)};
    if (condition.test != Test::below && condition.b == Value{Word{0}}) {
        written.condition = name_of(condition.a);
        written.is_negated = condition.test == Test::equal;
    } else if (condition.test != Test::always) {
        const char* relation = condition.test == Test::below   ? "<"
                               : condition.test == Test::equal ? "=="
                                                               : "!=";
        written.condition =
            fmt::format("{} {} {}", name_of(condition.a), relation, name_of(condition.b));
    }
    return written;
}

/// The numbers of the routines that a name stands for, and then of those that they call.
std::vector<std::size_t> routines_named(const Program& program, std::string_view typed) {
    const std::string name = microcode::normal(typed);
    std::vector<std::size_t> numbers;
    for (std::size_t number = 0; number < program.routines.size(); ++number) {
        const bool is_opcode = number != 0 && number < encodings.size() &&
                               (microcode::normal(encodings[number].mnemonic) == name ||
                                microcode::number_in(name, 10) == number);
        if (is_opcode || name == "all" ||
            microcode::normal(program.routines[number].name) == name) {
            numbers.push_back(number);
        }
    }
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        for (const Step& step : program.steps_of(program.routines[numbers[index]])) {
            const Order& order = program.orders[step.first];
            if (order.kind == Order::Kind::call && std::ranges::count(numbers, order.where) == 0) {
                numbers.push_back(order.where);
            }
        }
    }
    return numbers;
}

} // namespace

std::string name_of(const Value& value) {
    if (value.place == nullptr) {
        return {};
    }
    std::string name = on_stack(value.place->name, value.stack);
    if (const std::size_t hole = name.find('#'); hole != std::string::npos) {
        const auto number = static_cast<std::int32_t>(value.number);
        name.replace(hole, 1,
                     number > -256 && number < 256 ? fmt::format("{}", number)
                                                   : fmt::format("0x{:X}", value.number));
    }
    return name;
}

microcode::Step words_of(const Program& program, const Step& step) {
    microcode::Step written{.cause = std::string{cause_names[static_cast<std::size_t>(step.cause)]},
                            .label = std::string{step.label}};
    for (const Order& order : program.orders_of(step)) {
        written.orders.push_back(words_of(program, order));
    }
    return written;
}

char letter_of(const Program& program, const Step& step) {
    for (const Order& order : program.orders_of(step)) {
        if ((order.uses & ends_step) != 0) {
            return 'S';
        }
        if ((order.uses & takes_address) != 0) {
            return (order.uses & gives_value) != 0 ? 'R' : 'W';
        }
        if ((order.uses & iterates) != 0) {
            return 'I';
        }
    }
    return step.takes_cycle ? 'A' : '-';
}

} // namespace micro

std::string list_microcode(std::string_view name) {
    const micro::Program& program = *micro::built_in_program();
    std::string text;
    for (const std::size_t number : micro::routines_named(program, name)) {
        const micro::Program::Routine& routine = program.routines[number];
        text += number < encodings.size() ? fmt::format("{} (opcode {}):\n", routine.name, number)
                                          : routine.name + ":\n";
        for (const micro::Step& step : program.steps_of(routine)) {
            const microcode::Step written = words_of(program, step);
            const char letter = letter_of(program, step);
            text += fmt::format("  {:04}  {}  {:<13}{}{}\n", &step - program.steps.data(), letter,
                                letter == '-' ? "" : written.cause,
                                step.label.empty() ? "" : written.label + ": ", written.text());
        }
    }
    return text;
}

microcode::Source microcode_source(std::string_view name) {
    const micro::Program& program = *micro::built_in_program();
    microcode::Source source;
    for (const std::size_t number : micro::routines_named(program, name)) {
        microcode::Routine written{program.routines[number].name};
        for (const micro::Step& step : program.steps_of(program.routines[number])) {
            written.steps.push_back(words_of(program, step));
        }
        source.routines.push_back(std::move(written));
    }
    return source;
}

std::vector<std::string> microcode_names() {
    std::vector<std::string> names{"all"};
    for (const micro::Program::Routine& routine : micro::built_in_program()->routines) {
        names.push_back(routine.name);
    }
    return names;
}

} // namespace callsim::samson
