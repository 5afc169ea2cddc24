#include "callsim/boards/s360/board.hpp"

#include "callsim/toolchain/image/image.hpp"

namespace callsim::s360 {
namespace {

constexpr BoardShape s360_shape{.frequency = 2'000'000,
                                .address_space = Address{2} * console_address,
                                .ram = Address{8} << 20,
                                .bus_width = sizeof(Word)};

/// Declared for every board; here they are only looked up.
constexpr NumberSetting storage_base{"memory.base", 0, 0, 0, "", ""};
constexpr NumberSetting storage_size{"memory.size", 0, 0, 0, "", ""};

constexpr FlagSetting carriage_control{
    "console.carriage_control", false,
    "XPRNT's first byte moves the paper in a bare source, as it does in a job"};

} // namespace

Terminal::Key S360Board::CardReader::read() {
    return cards.empty() ? host_.read()
           : next_ == cards.size()
               ? Key{Key::State::ended}
               : Key{Key::State::typed, static_cast<unsigned char>(cards[next_++])};
}

Settings S360Board::settings() {
    Settings settings = board_settings(s360_shape);
    settings.declare({load_origin, carriage_control});
    return settings;
}

SystemArea S360Board::system_area(const Settings& settings) {
    const Address size = settings.get(storage_size);
    if (settings.get(storage_base) != 0 || size % key_block_bytes != 0 || size > console_address) {
        throw SettingError{"s360 needs a memory.base of 0, and a memory.size that is a multiple of "
                           "2048, up to 16 MiB",
                           {"memory.size", "memory.base"}};
    }
    return {static_cast<Word>(size) - SystemArea::size};
}

S360Board::S360Board(const sc_core::sc_module_name& name, const Settings& settings,
                     Terminal& terminal)
    : Board{name, s360_shape, settings}, cpu{"cpu", {clock(), system_area(settings)}},
      reader_{terminal}, console_{"console", reader_, device_timing()} {
    cpu.obey_carriage_control(settings.has(carriage_control.name) &&
                              settings.get(carriage_control));
    cpu.storage().port.socket.bind(add_initiator("cpu"));
    map_device(console_, console_address);
    complete();
}

void S360Board::prepare_for(const Image& image) {
    for (const Image::Note& note : image.notes) {
        if (note.kind == "job") {
            cpu.obey_carriage_control(true);
        } else if (note.kind == "card") {
            reader_.cards += note.text + '\n';
        }
    }
    // The last address of a parameter list has its top bit set.
    const SystemArea& area = cpu.system_area();
    const Word pointer = __builtin_bswap32(0x8000'0000 | area.empty_parameter());
    poke(area.parameter_list(), std::bit_cast<std::array<unsigned char, 4>>(pointer));
}

} // namespace callsim::s360
