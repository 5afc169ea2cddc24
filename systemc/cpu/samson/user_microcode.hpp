#pragma once

#include "callsim/cpu/samson/micro_program.hpp"
#include "callsim/microcode/source.hpp"

// These throw microcode::Error.
namespace callsim::samson::micro {

/// The built-in control store, with a user's routines in it.
std::shared_ptr<const Program> assemble(const microcode::Source& source);

/// An order that neither steers nor calls, and any order's condition.
Order parse_action(const std::string& text, unsigned line);
Condition parse_condition(const microcode::Order& order, unsigned line);

/// Refuses a step that the datapath could not do.
void check_step(std::span<const Order> orders, unsigned line);

} // namespace callsim::samson::micro
