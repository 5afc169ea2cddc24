#pragma once

#include "callsim/boards/machines.hpp"

namespace callsim::pdp11 {

/// See Peer::speed.
double simh_speed(const Program& program, double seconds);

} // namespace callsim::pdp11
