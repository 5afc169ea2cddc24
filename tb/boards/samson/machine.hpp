#pragma once

#include "callsim/boards/machines.hpp"

namespace callsim::samson {

Machine machine();

} // namespace callsim::samson
