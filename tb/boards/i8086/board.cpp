#include "callsim/boards/i8086/board.hpp"

#include "callsim/toolchain/image/formats.hpp"

namespace callsim::i8086 {
namespace {

constexpr Address segment_bytes = 0x10000;
constexpr Address timer_port = 0x40;
constexpr Byte timer_vector = 8;

/// The top quarter of a .com program's segment.
constexpr std::array com_areas = {
    BoardShape::Area{"stack", [](const Settings&) {
                         return Range{com_segment_start + segment_bytes * 3 / 4, segment_bytes / 4};
                     }}};
constexpr BoardShape dos_shape{.frequency = 5'000'000,
                               .address_space = address_space,
                               .ram = address_space,
                               .bus_width = 2,
                               .areas = com_areas};

constexpr NumberSetting timer_period{
    "timer.period", 50'000,   1,
    1'000'000'000,  "cycles", "between ticks, which interrupt once the guest enables them"};
const ChoiceSetting timer_pin{
    "timer.pin", "intr", {"intr", "nmi"}, "where its request goes: INTR with vector 8, or NMI"};
constexpr FlagSetting stack_check{"dos.stack_check", true,
                                  "stop when the stack grows into the program"};

} // namespace

Settings DosBoard::settings() {
    Settings settings = board_settings(dos_shape);
    settings.declare({timer_period, timer_pin, stack_check});
    return settings;
}

DosBoard::DosBoard(const sc_core::sc_module_name& name, const Settings& settings,
                   Terminal& terminal)
    : Board{name, dos_shape, settings}, cpu{"cpu", clock()}, timer_{"timer",
                                                                    settings.get(timer_period),
                                                                    device_timing()},
      dos_{"dos", *this, cpu, terminal, device_timing()}, checks_stack_{settings.get(stack_check)} {
    cpu.bus.port.socket.bind(add_initiator("cpu"));
    map_device(timer_, port_base + timer_port);
    map_device(dos_, port_base + Dos::first_port);
    complete();

    if (settings.get(timer_pin) == "nmi") {
        cpu.interrupts.connect_nmi(timer_.request);
    } else {
        cpu.interrupts.connect_intr(timer_.request, timer_vector);
    }
    dos_.install();
    cpu.execution.guards = {.stops_at_empty_vector = true, .services = Dos::handlers};
}

void DosBoard::prepare_for(const Image& image) {
    const Range own{image.entry.value_or(com_entry) / segment_bytes * segment_bytes, segment_bytes};
    Address end = own.start;
    for (const Image::Segment& part : image.segments) {
        end = own.holds(part.address) ? std::max(end, part.address + part.bytes.size()) : end;
    }
    for (const Image::Symbol& symbol : image.symbols) {
        end = symbol.name == "_end" ? std::max(end, symbol.value) : end;
    }
    if (checks_stack_ && own.holds(end)) {
        cpu.execution.guards.stack_segment = static_cast<Word>(own.start / 16);
        cpu.execution.guards.stack_limit = static_cast<Word>(end - own.start);
    }
}

} // namespace callsim::i8086
