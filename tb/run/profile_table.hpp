#pragma once

#include "callsim/run/simulation.hpp"

namespace callsim {

/// A line for each procedure, from the one with most cycles of its own, with its main causes. The
/// simulation must have profiled its causes.
std::string profile_table(const Simulation& simulation);

} // namespace callsim
