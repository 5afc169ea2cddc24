#pragma once

#include "callsim/cpu/samson/micro_step.hpp"

#include <initializer_list>

namespace callsim::samson::micro {

/// A step as the tables write it.
struct Listed {
    Cause cause;
    std::initializer_list<Order> orders;
    std::string_view label{};
};

/// The routines that the sequencer enters by itself, and those that several families call.
struct Entries {
    std::uint16_t start = 0;
    std::uint16_t interrupt = 0;
    std::uint16_t take_turns = 0;
    std::uint16_t end_process = 0;
};

/// The built-in control store, while the compiler fills it.
class Tables {
public:
    std::array<Order, 1000> orders{};
    std::array<Step, 480> steps{};
    std::array<Routine, 200> routines{};
    std::uint16_t order_count = 0;
    std::uint16_t step_count = 0;
    std::uint16_t routine_count = encodings.size();
    Entries entries;
    Family family = Family::arithmetic; ///< of the routines that are being added

    constexpr void instruction(Opcode opcode, std::initializer_list<Listed> listed) {
        routines.at(static_cast<std::size_t>(opcode)) = add(listed, {}, 0);
    }

    /// Returns the order that calls it. A `$` in its name is the letter of the stack.
    constexpr Order subroutine(std::string_view name, std::initializer_list<Listed> listed,
                               std::size_t stack = 0) {
        routines.at(routine_count) = add(listed, name, stack);
        return call(routine_count++);
    }

private:
    constexpr Routine add(std::initializer_list<Listed> listed, std::string_view name,
                          std::size_t stack) {
        const Routine routine{step_count, static_cast<std::uint16_t>(listed.size()), name,
                              static_cast<std::uint8_t>(stack), family};
        for (const Listed& step : listed) {
            steps.at(step_count++) = {order_count, static_cast<std::uint16_t>(step.orders.size()),
                                      step.cause, takes_cycle(step.orders), step.label};
            for (Order order : step.orders) {
                // A label that is missing runs off the list, which does not compile.
                while (order.kind == Order::Kind::go_to &&
                       listed.begin()[order.where].label != order.label) {
                    ++order.where;
                }
                orders.at(order_count++) = order;
            }
        }
        return routine;
    }
};

} // namespace callsim::samson::micro
