#include "callsim/boards/samson/board.hpp"

#include "callsim/regstack/settings.hpp"

#include <fmt/format.h>

namespace callsim::samson {
namespace {

Range frames_area(const Settings& settings) {
    const Segment segment = SamsonBoard::first_segment(settings);
    return {segment.base, segment.frame_limit() - segment.base};
}

Range spill_area(const Settings& settings) {
    const Segment segment = SamsonBoard::first_segment(settings);
    return {segment.frame_limit(),
            segment.spill_area(all_stacks.back()).limit - segment.frame_limit()};
}

constexpr std::array samson_areas = {BoardShape::Area{"stack", frames_area},
                                     BoardShape::Area{"spill", spill_area}};
constexpr BoardShape samson_shape{.frequency = 10'000'000,
                                  .address_space = Address{1} << 32,
                                  .ram = Address{256} << 20,
                                  .bus_width = line_bytes,
                                  .areas = samson_areas};

/// Declared for every board; here it is only looked up.
constexpr NumberSetting memory_size{"memory.size", 0, 0, 0, "", ""};
constexpr NumberSetting time_slice{
    "cpu.time_slice", 1000,     1,
    1'000'000'000,    "cycles", "how long a process runs while others are ready"};

} // namespace

Settings SamsonBoard::settings() {
    Settings settings = board_settings(samson_shape);
    settings.declare(time_slice);
    regstack::declare_settings(settings);
    return settings;
}

Segment SamsonBoard::first_segment(const Settings& settings) {
    const Address ram = std::min<Address>(settings.get(memory_size), console_address);
    const auto half = static_cast<Word>(ram / 2 / line_bytes * line_bytes);
    if (half < 2 * Segment::least_size) {
        throw SettingError{
            fmt::format("samson needs a memory.size of {} or more", 4 * Segment::least_size),
            {"memory.size"}};
    }
    return {half, half};
}

SamsonBoard::SamsonBoard(const sc_core::sc_module_name& name, const Settings& settings,
                         Terminal& terminal, const regstack::Plan& stacks)
    : Board{name, samson_shape, settings}, cpu{"cpu",
                                               {clock(), stacks, first_segment(settings),
                                                settings.get(time_slice)}},
      console_{"console", terminal, device_timing()} {
    cpu.bus().port.socket.bind(add_initiator("cpu"));
    for (const std::size_t stack : all_stacks) {
        regstack::SpillEngine& engine = cpu.stacks()[stack].engine;
        engine.socket().bind(add_initiator(engine.initiator_name()));
    }
    map_device(console_, console_address);
    complete();
}

std::uint64_t SamsonBoard::stack_extent() {
    constexpr std::size_t sp_index = 2;
    std::uint64_t extent = cpu.read_register(sp_index);
    for (const std::size_t stack : all_stacks) {
        extent += std::uint64_t{cpu.stacks()[stack].words()} * word_bytes(stack);
    }
    return extent;
}

} // namespace callsim::samson
