#pragma once

#include "callsim/boards/machines.hpp"

namespace callsim::pdp11 {

Machine machine();

} // namespace callsim::pdp11
