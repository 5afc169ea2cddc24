#pragma once

#include "callsim/boards/machines.hpp"

namespace callsim::i8086 {

Machine machine();

} // namespace callsim::i8086
