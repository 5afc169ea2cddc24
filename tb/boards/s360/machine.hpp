#pragma once

#include "callsim/boards/machines.hpp"

namespace callsim::s360 {

Machine machine();

} // namespace callsim::s360
