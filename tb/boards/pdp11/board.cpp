#include "callsim/boards/pdp11/board.hpp"

#include "callsim/boards/pdp11/parity.hpp"

namespace callsim::pdp11 {
namespace {

/// By DEC's custom a program starts at 1000, with its stack below.
constexpr std::array vm1_areas = {BoardShape::Area{"stack", [](const Settings&) {
                                                       return Range{0, 01000};
                                                   }}};
constexpr BoardShape vm1_shape{.frequency = 3'000'000,
                               .address_space = 0200000,
                               .ram = 0160000,
                               .bus_width = 2,
                               .areas = vm1_areas};
constexpr Cycles longest_interval = 1'000'000'000;

constexpr NumberSetting console_base{"console.base", 0177560, 0,
                                     0177770,        "",      "where its four registers are"};
constexpr NumberSetting clock_base{"line_clock.base", 0177546, 0,
                                   0177776,           "",      "where its register is"};
constexpr NumberSetting panel_base{"panel.base", 0177570, 0,
                                   0177776,      "",      "where the switch register is"};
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
constexpr NumberSetting patience{
    "console.patience",
    300'000'000,
    1,
    longest_interval,
    "cycles",
    "how long piped input waits for a guest that has stopped polling for it"};
constexpr FlagSetting raw_console{
    "console.raw", false,
    "pass bytes unchanged; else a newline is typed as CR, and NUL and DEL are not printed"};
const ChoiceSetting console_bits{
    "console.bits",
    "auto",
    {"auto", "7", "8"},
    "that are printed of each byte; auto drops bit 7 if a return has it"};
constexpr NumberSetting tick_period{
    "line_clock.period", 60'000,   1,
    longest_interval,    "cycles", "between ticks, which interrupt once the guest enables them"};
constexpr NumberSetting switches{"panel.switches", 0,  0,
                                 0177777,          "", "what the switch register reads"};
constexpr FlagSetting console_mode{
    "cpu.console_mode", false,
    "HALT traps through 160002, as on the chip, instead of ending the run"};

Address register_address(const Settings& settings, const NumberSetting& base) {
    if (settings.get(base) % 2 != 0) {
        throw SettingError{std::string{base.name} + " must be even", {std::string{base.name}}};
    }
    return settings.get(base);
}

ParityFilter::Bit7 meaning_of_bit_7(const Settings& settings) {
    const std::string bits = settings.has(console_bits.name) ? settings.get(console_bits) : "8";
    return bits == "7"   ? ParityFilter::Bit7::parity
           : bits == "8" ? ParityFilter::Bit7::data
                         : ParityFilter::Bit7::unknown;
}

} // namespace

Settings Vm1Board::settings() {
    Settings settings = board_settings(vm1_shape);
    settings.declare({console_base, input_interval, output_interval, patience, raw_console,
                      console_bits, clock_base, tick_period, panel_base, switches, console_mode});
    return settings;
}

Vm1Board::Vm1Board(const sc_core::sc_module_name& name, const Settings& settings,
                   Terminal& terminal)
    : Board{name, vm1_shape, settings}, cpu{"cpu", {clock(), !settings.get(console_mode)}},
      teletype_{terminal}, parity_{std::make_shared<ParityFilter>(teletype_,
                                                                  meaning_of_bit_7(settings))},
      console_{
          "console",
          settings.get(raw_console) ? terminal : *parity_,
          {settings.get(input_interval), settings.get(output_interval), settings.get(patience)},
          device_timing()},
      line_clock_{"line_clock", settings.get(tick_period), device_timing()},
      panel_{"panel", static_cast<Word>(settings.get(switches)), device_timing()},
      on_chip_{"on_chip", cpu.timebase()} {
    cpu.bus.port.socket.bind(add_initiator("cpu"));
    map_device(line_clock_, register_address(settings, clock_base));
    map_device(console_, register_address(settings, console_base));
    map_device(panel_, register_address(settings, panel_base));
    map_device(on_chip_, 0177700);
    complete();

    cpu.interrupts.connect(line_clock_.request, InterruptLogic::Input::irq2);
    cpu.interrupts.connect_vectored(console_.receiver_request, 060, device_timing().wait_states);
    cpu.interrupts.connect_vectored(console_.transmitter_request, 064, device_timing().wait_states);
    cpu.sequencer.bus_reset.listen([this](Cycles now) {
        console_.initialise(now);
        line_clock_.initialise(now);
        on_chip_.initialise(now);
    });
}

void Vm1Board::flush_console() {
    parity_->flush();
}

} // namespace callsim::pdp11
