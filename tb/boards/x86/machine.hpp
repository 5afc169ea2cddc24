#pragma once

#include "callsim/boards/machines.hpp"

namespace callsim::x86 {

Machine machine_32();
Machine machine_64();

} // namespace callsim::x86
