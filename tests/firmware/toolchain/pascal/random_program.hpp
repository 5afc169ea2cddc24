#pragma once

#include <string>

namespace callsim::testing {

/// A standard program, heavy on nesting, calls and large frames. Every value fits 16 bits, and
/// functions change nothing outside themselves, so the order of evaluation does not matter.
std::string random_pascal_program(unsigned seed);

} // namespace callsim::testing
