#include "callsim/boards/pdp11/board.hpp"

namespace callsim::pdp11 {
namespace {

constexpr Address address_space = 0200000;
constexpr Cycles longest_interval = 1'000'000'000;

constexpr NumberSetting frequency = frequency_setting(3'000'000);
constexpr NumberSetting ram_size{
    "memory.size", 0160000, 2,
    address_space, "bytes", "RAM from address 0; ROM and devices lie over it"};
constexpr NumberSetting rom_base{"rom.base", 0100000, 0, address_space - 2, "", "where ROM starts"};
constexpr NumberSetting rom_size{"rom.size",    0,       0,
                                 address_space, "bytes", "0 is none; the image fills it"};
constexpr NumberSetting rom_waits{"rom.wait_states",           0, 0, 1000, "cycles",
                                  "what ROM adds to each read"};
constexpr NumberSetting input_interval{
    "console.input_interval",
    150'000,
    1,
    longest_interval,
    "cycles",
    "from the guest's taking a character to the next one's arrival"};
constexpr NumberSetting output_interval{
    "console.output_interval", 100,      1,
    longest_interval,          "cycles", "how long the transmitter is busy with a character"};
constexpr FlagSetting raw_console{
    "console.raw", false,
    "pass bytes unchanged; else a newline is typed as CR, and NUL and DEL are not printed"};
constexpr NumberSetting tick_period{
    "line_clock.period", 60'000,   1,
    longest_interval,    "cycles", "between ticks, which interrupt once the guest enables them"};
constexpr NumberSetting switches{"panel.switches", 0,  0,
                                 0177777,          "", "the switch register at 177570"};
constexpr FlagSetting console_mode{
    "cpu.console_mode", false,
    "HALT traps through 160002, as on the chip, instead of ending the run"};

} // namespace

Settings Vm1Board::settings() {
    return {run_ahead_setting, frequency, wait_states_setting, ram_size,        rom_base,
            rom_size,          rom_waits, input_interval,      output_interval, raw_console,
            tick_period,       switches,  console_mode};
}

Vm1Board::Vm1Board(const sc_core::sc_module_name& name, const Settings& settings,
                   Terminal& terminal)
    : Board{name}, cpu{"cpu",
                       {{Timebase{settings.get(frequency)}, settings.get(run_ahead_setting)},
                        !settings.get(console_mode)}},
      timing_{cpu.timebase(), settings.get(wait_states_setting)}, teletype_{terminal},
      ram_{"ram", settings.get(ram_size), timing_}, console_{"console",
                                                             settings.get(raw_console) ? terminal
                                                                                       : teletype_,
                                                             {settings.get(input_interval),
                                                              settings.get(output_interval)},
                                                             timing_},
      line_clock_{"line_clock", settings.get(tick_period), timing_},
      panel_{"panel", static_cast<Word>(settings.get(switches)), timing_}, on_chip_{
                                                                               "on_chip",
                                                                               cpu.timebase()} {
    cpu.bus.port.socket.bind(router.add_initiator("cpu"));
    router.map(line_clock_.socket, {0177546, line_clock_.size()});
    router.map(console_.socket, {0177560, console_.size()});
    router.map(panel_.socket, {0177570, panel_.size()});
    router.map(on_chip_.socket, {0177700, on_chip_.size()});
    add_rom(settings);
    router.map_under(ram_.socket, {0, ram_.size()});

    cpu.interrupts.connect(line_clock_.request, InterruptLogic::Input::irq2);
    cpu.interrupts.connect_vectored(console_.receiver_request, 060, timing_.wait_states);
    cpu.interrupts.connect_vectored(console_.transmitter_request, 064, timing_.wait_states);
    cpu.sequencer.bus_reset.listen([this](Cycles now) {
        console_.initialise(now);
        line_clock_.initialise(now);
        on_chip_.initialise(now);
    });
}

void Vm1Board::add_rom(const Settings& settings) {
    const Range range{settings.get(rom_base), settings.get(rom_size)};
    if (range.size == 0) {
        return;
    }
    if (range.end() > address_space) {
        throw SettingError{"rom.base and rom.size put the end of ROM past address 177777"};
    }
    rom_.emplace("rom", range.size, Target::Timing{cpu.timebase(), settings.get(rom_waits)},
                 Memory::Kind::rom);
    router.map_under(rom_->socket, range);
}

} // namespace callsim::pdp11
