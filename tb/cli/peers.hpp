#pragma once

#include "callsim/boards/pdp11/simh.hpp"
#include "callsim/boards/s360/hercules.hpp"
#include "callsim/run/program.hpp"

// Release 0.1 had these here. A machine now names its own; see Machine::peer.
namespace callsim::cli {

using pdp11::simh_speed;

inline double hercules_speed(const Program& program) {
    return s360::hercules_speed(program, 1);
}

} // namespace callsim::cli
