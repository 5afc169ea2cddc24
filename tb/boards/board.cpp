#include "callsim/boards/board.hpp"

namespace callsim {
namespace {

constexpr FlagSetting run_ahead{"sim.run_ahead", true,
                                "skip the kernel while nothing else is due; results are the same"};
constexpr NumberSetting wait_states{
    "memory.wait_states", 0, 0, 1000, "cycles", "what RAM and devices add to each transfer"};
constexpr NumberSetting rom_waits{"rom.wait_states",           0, 0, 1000, "cycles",
                                  "what ROM adds to each read"};

constexpr NumberSetting frequency(const BoardShape& shape) {
    return {"clock.frequency",
            shape.frequency,
            1000,
            10'000'000'000,
            "Hz",
            "sets the time axis of waves"};
}
constexpr NumberSetting ram_size(const BoardShape& shape) {
    return {"memory.size",       shape.ram, 2,
            shape.address_space, "bytes",   "RAM from address 0; ROM and devices lie over it"};
}
constexpr NumberSetting rom_base(const BoardShape& shape) {
    return {"rom.base", 0, 0, shape.address_space - 1, "", "where ROM starts"};
}
constexpr NumberSetting rom_size(const BoardShape& shape) {
    return {"rom.size", 0, 0, shape.address_space, "bytes", "0 is none; the image fills it"};
}

} // namespace

Settings board_settings(const BoardShape& shape) {
    return {run_ahead,       frequency(shape), wait_states, ram_size(shape),
            rom_base(shape), rom_size(shape),  rom_waits};
}

Board::Board(const sc_core::sc_module_name& name, const BoardShape& shape, const Settings& settings)
    : sc_module{name}, clock_{Timebase{settings.get(frequency(shape))}, settings.get(run_ahead)},
      device_timing_{clock_.timebase, settings.get(wait_states)},
      ram_{"ram", settings.get(ram_size(shape)), device_timing_}, rom_base_{settings.get(
                                                                      rom_base(shape))} {
    if (const Address size = settings.get(rom_size(shape)); size != 0) {
        if (rom_base_ + size > shape.address_space) {
            throw SettingError{"rom.base and rom.size put the end of ROM past the last address"};
        }
        rom_.emplace("rom", size, Target::Timing{clock_.timebase, settings.get(rom_waits)},
                     Memory::Kind::rom);
    }
}

std::size_t Board::peek(Address address, std::span<unsigned char> bytes) {
    return router_.peek(address, bytes);
}

std::size_t Board::poke(Address address, std::span<const unsigned char> bytes) {
    return router_.poke(address, bytes);
}

tlm::tlm_target_socket<>& Board::add_initiator(const std::string& name) {
    return router_.add_initiator(name);
}

void Board::map_device(Target& device, Address base) {
    router_.map(device.socket, {base, device.size()});
}

void Board::complete() {
    if (rom_) {
        router_.map_under(rom_->socket, {rom_base_, rom_->size()});
    }
    router_.map_under(ram_.socket, {0, ram_.size()});
}

} // namespace callsim
