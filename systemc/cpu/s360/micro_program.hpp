#pragma once

#include "callsim/cpu/s360/micro_step.hpp"
#include "callsim/cpu/s360/plan.hpp"

#include <string>
#include <vector>

namespace callsim::s360 {

/// The tables as data, with addresses and texts: what is listed, and what a watched run follows.
struct MicroProgram {
    struct Order {
        micro::Action action;
        Link link;
        std::string text;
    };

    struct Step {
        unsigned address;
        std::string_view label;
        std::vector<Order> orders;
        std::string place;     ///< the address and the routine
        std::string transfers; ///< its orders, but for notes and tests
    };

    struct Routine {
        std::string_view name;
        std::vector<Step> steps;
    };

    std::vector<Routine> routines;

    const Routine& operator[](Link link) const { return routines[link - first_routine]; }
};

const MicroProgram& micro_program();

} // namespace callsim::s360
