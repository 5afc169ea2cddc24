#pragma once

#include <string>

namespace callsim::testing {

/// A standard program, heavy on nesting, calls and large frames. Every value fits 16 bits, and
/// functions change nothing outside themselves, so the order of evaluation does not matter.
std::string random_pascal_program(unsigned seed);

/// A Turbo program that computes with reals, strings and the sized integers.
std::string random_turbo_program(unsigned seed);

} // namespace callsim::testing
