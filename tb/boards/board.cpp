#include "callsim/boards/board.hpp"

#include "callsim/boards/memory_settings.hpp"
#include "callsim/sim/kernel.hpp"

namespace callsim {

Board::Board(const sc_core::sc_module_name& name, const BoardShape& shape, const Settings& settings)
    : Board{name, memory_config(shape, settings)} {}

Board::Board(const sc_core::sc_module_name& name, const MemoryConfig& config)
    : sc_module{name}, clock_{config.clock},
      device_timing_{config.clock.timebase, config.ram.wait_states}, memory_{"memory", config} {}

void Board::invoke(const std::filesystem::path& /*program*/, const Invocation& invocation) {
    if (!invocation.arguments.empty() || !invocation.root.empty()) {
        throw SettingError{"this machine gives a program neither arguments nor files; x86-32 and "
                           "x86-64 do"};
    }
}

void Board::attach(tlm::tlm_target_socket<>& device, Range range) {
    join_simulation(device);
    memory_.map_device(device, range);
}

std::uint64_t Board::read_register(std::string_view name) {
    const auto names = processor().register_names();
    const auto found = std::ranges::find(names, name);
    return found != names.end() ? processor().read_register(found - names.begin()) : 0;
}

} // namespace callsim
