#pragma once

#include "callsim/cpu/samson/control_store.hpp"
#include "callsim/cpu/samson/tables.hpp"

#include <deque>

namespace callsim::samson::micro {

/// A control store that can run: the built-in tables, with any routines of a user's.
struct Program {
    struct Routine {
        std::string name;
        std::uint16_t first = 0;
        std::uint16_t size = 0;
        samson::Routine compiled = nullptr; ///< null if it, or one that it calls, is a user's
    };
    /// What an instruction's first byte stands for.
    struct Decoding {
        const Encoding* encoding = nullptr;
        std::uint16_t routine = 0;
    };

    std::vector<Order> orders;
    std::vector<Step> steps; ///< by micro-address
    std::vector<Routine> routines;
    std::array<Decoding, 256> decodings;
    Entries entries;

    // What a user's orders and instructions point at.
    std::deque<std::string> texts;
    std::deque<Encoding> new_encodings;

    [[nodiscard]] std::span<const Step> steps_of(const Routine& routine) const {
        return std::span{steps}.subspan(routine.first, routine.size);
    }
    [[nodiscard]] std::span<const Order> orders_of(const Step& step) const {
        return std::span{orders}.subspan(step.first, step.size);
    }
};

const std::shared_ptr<const Program>& built_in_program();

/// The name of a place, an operation or a routine, for one of the stacks.
std::string on_stack(std::string_view name, std::size_t stack);

} // namespace callsim::samson::micro
