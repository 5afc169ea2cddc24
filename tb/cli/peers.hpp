#pragma once

#include "callsim/run/program.hpp"

// Emulators that keep no time, as the benchmark's ceiling. Each gives the instructions a second at
// which it runs a program, or 0 if it is not installed.
namespace callsim::cli {

double simh_speed(const Program& program, double seconds);

/// The program must count its rounds in a word named ROUNDS.
double hercules_speed(const Program& program);

} // namespace callsim::cli
