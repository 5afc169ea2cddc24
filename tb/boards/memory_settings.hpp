#pragma once

#include "callsim/boards/board.hpp"

namespace callsim {

/// Reads the settings that board_settings declares. Throws SettingError.
MemoryConfig memory_config(const BoardShape& shape, const Settings& settings);

} // namespace callsim
