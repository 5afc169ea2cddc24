#include "callsim/boards/board.hpp"

#include "callsim/boards/memory_settings.hpp"

namespace callsim {

Board::Board(const sc_core::sc_module_name& name, const BoardShape& shape, const Settings& settings)
    : Board{name, memory_config(shape, settings)} {}

Board::Board(const sc_core::sc_module_name& name, const MemoryConfig& config)
    : sc_module{name}, clock_{config.clock},
      device_timing_{config.clock.timebase, config.ram.wait_states}, memory_{"memory", config} {}

} // namespace callsim
