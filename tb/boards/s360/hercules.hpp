#pragma once

#include "callsim/boards/machines.hpp"

namespace callsim::s360 {

/// See Peer::speed. The program must count its rounds in a word named ROUNDS. Hercules runs for a
/// second, the shortest pause that its scripts have.
double hercules_speed(const Program& program, double seconds);

} // namespace callsim::s360
