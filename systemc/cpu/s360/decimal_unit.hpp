#pragma once

#include "callsim/cpu/s360/datapath.hpp"

namespace callsim::s360 {

/// Stands in for the microcode of decimal arithmetic; the Model 50 had no such unit. At once, it
/// turns the operands in the work area into the result's bytes, from byte 0 on. It leaves:
///
/// - in G, the cycles of padding that make up the operation's estimated time;
/// - in G1 the result's length, and in G2 that of a remainder;
/// - in MD the condition code, and in S0 whether the result overflows.
void work_out_decimal(Datapath& d);

} // namespace callsim::s360
