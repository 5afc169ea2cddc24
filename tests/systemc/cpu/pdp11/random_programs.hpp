#pragma once

#include <string>

namespace callsim::pdp11 {

/// The addresses that hold a random program's data and its log of flags, traps and calls.
inline constexpr unsigned random_data_start = 040000;
inline constexpr unsigned random_data_end = 042000;

/// MACRO-11 source that starts at 1000 and ends in HALT. It has every instruction and addressing
/// mode, and keeps clear of the cases in which the VM1 is known to differ from an 11/03.
std::string random_program(unsigned seed);

} // namespace callsim::pdp11
