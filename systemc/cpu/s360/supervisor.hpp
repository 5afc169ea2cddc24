#pragma once

#include "callsim/cpu/s360/datapath.hpp"

namespace callsim::s360 {

// What stands in for an operating system. No Model 50 had it, so it is not microcode; but its
// accesses are real, and each of its steps takes a cycle.

/// Carries out a teaching instruction, whose addresses are in H and L.
void teach(Datapath& d);

/// Serves an SVC for which the program has no handler.
void serve(Datapath& d, unsigned number);

/// Ends the run with the return code in r15.
void end_program(Datapath& d);
/// Ends the run as a fault, and shows the PSW and the registers.
void abend(Datapath& d, const std::string& reason);

void print_text(Datapath& d, std::string_view text);
/// Prints EBCDIC as a line of UTF-8, without its trailing blanks.
void print_record(Datapath& d, Word address, Word length);
/// Waits for a byte from the console; -1 at the end of input.
std::int32_t read_console(Datapath& d);

} // namespace callsim::s360
