#include "callsim/boards/memory_settings.hpp"

#include <bit>

namespace callsim {
namespace {

constexpr Cycles longest_wait = 1000;
constexpr Cycles longest_period = 1'000'000'000;
constexpr Address largest_cache = Address{16} << 20;

const std::vector<std::string> replacements = {"lru", "fifo", "random"};

struct PlacementSettings {
    NumberSetting base;
    NumberSetting size;
    NumberSetting wait_states;
};

struct CacheSettings {
    NumberSetting size;
    NumberSetting line;
    NumberSetting ways;
    ChoiceSetting replacement;
    ChoiceSetting write;
    NumberSetting hit_cycles;
};

// clang-format off
const CacheSettings first_level{
    {"cache.size", 0, 0, largest_cache, "bytes", "of the first level, or of each half if split; 0 is off"},
    {"cache.line", 16, 1, 1024, "bytes", "a power of two"},
    {"cache.ways", 2, 1, 1024, "", "lines in a set"},
    {"cache.replacement", "lru", replacements, "which line a miss replaces"},
    {"cache.write", "back", {"back", "through"}, "write-back allocates on a write; write-through does not"},
    {"cache.hit_cycles", 0, 0, longest_wait, "cycles", "what every access adds"}};
const CacheSettings second_level{
    {"cache.l2.size", 0, 0, largest_cache, "bytes", "of the second level; 0 is off"},
    {"cache.l2.line", 32, 1, 1024, "bytes", "a power of two"},
    {"cache.l2.ways", 4, 1, 1024, "", "lines in a set"},
    {"cache.l2.replacement", "lru", replacements, "which line a miss replaces"},
    {"cache.l2.write", "back", {"back", "through"}, "write-back allocates on a write; write-through does not"},
    {"cache.l2.hit_cycles", 2, 0, longest_wait, "cycles", "what every access adds"}};
constexpr FlagSetting cache_split{"cache.split", false, "one first-level cache for code and one for data"};
constexpr NumberSetting cache_seed{"cache.seed", 1, 0, 0xffffffff, "", "for random replacement"};
constexpr NumberSetting write_buffer{"cache.write_buffer", 0, 0, 64, "entries", "between the last cache and the bus"};

const ChoiceSetting memory_model{"memory.model", "sram", {"sram", "dram"}, "what RAM is made of"};
constexpr NumberSetting dram_banks{"dram.banks", 4, 1, 64, "", "consecutive rows lie in consecutive banks"};
constexpr NumberSetting dram_row{"dram.row_size", 1024, 1, 1 << 20, "bytes", "of one bank's row"};
const ChoiceSetting dram_rows{"dram.rows", "open", {"open", "closed"}, "how an access leaves its row"};
constexpr NumberSetting t_rcd{"dram.t_rcd", 3, 0, longest_wait, "cycles", "to open a row"};
constexpr NumberSetting t_cas{"dram.t_cas", 3, 0, longest_wait, "cycles", "to reach a column of the open row"};
constexpr NumberSetting t_rp{"dram.t_rp", 3, 0, longest_wait, "cycles", "to close a row"};
constexpr NumberSetting refresh_interval{"dram.refresh_interval", 1560, 0, longest_period, "cycles", "between refreshes; 0 is none"};
constexpr NumberSetting refresh_cycles{"dram.refresh_cycles", 12, 0, longest_wait, "cycles", "how long a refresh blocks every bank"};

constexpr FlagSetting bursts{"bus.bursts", true, "a further beat takes one cycle, not a whole transfer"};
const ChoiceSetting arbitration{"bus.arbitration", "fixed", {"fixed", "round_robin"}, "who gets a contended bus"};
constexpr FlagSetting check_protocol{"bus.check", false, "check every socket against the TLM-2.0 base protocol"};
constexpr NumberSetting dma_period{"dma.period", 0, 0, longest_period, "cycles", "between its transfers; 0 is off"};
constexpr NumberSetting dma_bytes{"dma.bytes", 2, 1, 1024, "bytes", "in each transfer"};
constexpr FlagSetting dma_writes{"dma.writes", false, "write a count instead of reading"};
const ChoiceSetting dma_priority{"dma.priority", "high", {"high", "low"}, "above or below the processor, under fixed arbitration"};

constexpr FlagSetting run_ahead{"sim.run_ahead", true, "skip the kernel while nothing else is due; results are the same"};
constexpr FlagSetting use_dmi{"sim.dmi", true, "reach plain RAM and cache hits through a pointer; results are the same"};

/// The settings whose defaults or ranges depend on the machine.
struct Shaped {
    BoardShape shape;
    Address last = shape.address_space - 1;

    NumberSetting frequency{"clock.frequency", shape.frequency, 1000, 1'000'000'000, "Hz", "sets the time axis of waves"};
    PlacementSettings ram{
        {"memory.base", 0, 0, last, "", "where RAM starts"},
        {"memory.size", shape.ram, 2, shape.address_space, "bytes", "of RAM; devices and the scratchpad may lie over it"},
        {"memory.wait_states", 0, 0, longest_wait, "cycles", "what RAM and devices add to each transfer"}};
    PlacementSettings rom{
        {"rom.base", 0, 0, last, "", "where ROM starts"},
        {"rom.size", 0, 0, shape.address_space, "bytes", "0 is none; the image fills it"},
        {"rom.wait_states", 0, 0, longest_wait, "cycles", "what ROM adds to each read"}};
    PlacementSettings scratchpad{
        {"scratchpad.base", 0, 0, last, "", "where the scratchpad starts"},
        {"scratchpad.size", 0, 0, shape.address_space, "bytes", "0 is none"},
        {"scratchpad.wait_states", 0, 0, longest_wait, "cycles", "what it adds to each transfer"}};
    NumberSetting bus_width{"bus.width", shape.bus_width, 1, 1024, "bytes", "moved in one beat; a power of two"};
    NumberSetting dma_base{"dma.base", 0, 0, last, "", "where its range of RAM starts"};
    NumberSetting dma_size{"dma.size", 1024, 1, shape.address_space, "bytes", "of that range"};
};
// clang-format on

ChoiceSetting scratchpad_holds(const BoardShape& shape) {
    ChoiceSetting setting{
        "scratchpad.holds", "range", {"range"}, "what lies in it: its base and size, or that area"};
    for (const BoardShape::Area& area : shape.areas) {
        setting.choices.emplace_back(area.name);
    }
    return setting;
}

Placement placement_of(const PlacementSettings& place, const BoardShape& shape,
                       const Settings& settings) {
    const Range range{settings.get(place.base), settings.get(place.size)};
    if (range.end() > shape.address_space) {
        const std::string base{place.base.name};
        const std::string size{place.size.name};
        throw SettingError{base + " and " + size + " put its end past the machine's last address",
                           {base, size}};
    }
    return {range, settings.get(place.wait_states)};
}

Placement scratchpad_of(const Shaped& shaped, const Settings& settings) {
    Placement placement = placement_of(shaped.scratchpad, shaped.shape, settings);
    for (const BoardShape::Area& area : shaped.shape.areas) {
        if (area.name != settings.get(scratchpad_holds(shaped.shape))) {
            continue;
        }
        if (placement.range.size != 0) {
            throw SettingError{
                "scratchpad.holds places the scratchpad itself; leave scratchpad.size at 0",
                {"scratchpad.holds", "scratchpad.size"}};
        }
        placement.range = area.range(settings);
    }
    return placement;
}

std::optional<Cache::Config> cache_of(const CacheSettings& level, const Settings& settings) {
    if (settings.get(level.size) == 0) {
        return std::nullopt;
    }
    const auto replacement =
        std::ranges::find(replacements, settings.get(level.replacement)) - replacements.begin();
    return Cache::Config{{settings.get(level.size), static_cast<unsigned>(settings.get(level.line)),
                          static_cast<unsigned>(settings.get(level.ways)),
                          static_cast<TagStore::Replacement>(replacement),
                          static_cast<std::uint32_t>(settings.get(cache_seed))},
                         settings.get(level.write) == "back",
                         settings.get(level.hit_cycles)};
}

std::optional<Dram::Config> dram_of(const Settings& settings) {
    if (settings.get(memory_model) != "dram") {
        return std::nullopt;
    }
    return Dram::Config{static_cast<unsigned>(settings.get(dram_banks)),
                        settings.get(dram_row),
                        settings.get(dram_rows) == "open",
                        settings.get(t_rcd),
                        settings.get(t_cas),
                        settings.get(t_rp),
                        settings.get(refresh_interval),
                        settings.get(refresh_cycles)};
}

std::optional<Dma::Config> dma_of(const Shaped& shaped, const Settings& settings) {
    if (settings.get(dma_period) == 0) {
        return std::nullopt;
    }
    return Dma::Config{settings.get(dma_period),
                       static_cast<unsigned>(settings.get(dma_bytes)),
                       {settings.get(shaped.dma_base), settings.get(shaped.dma_size)},
                       settings.get(dma_writes)};
}

} // namespace

Settings board_settings(const BoardShape& shape) {
    const Shaped shaped{shape};
    Settings settings{run_ahead, use_dmi, shaped.frequency, memory_model};
    for (const PlacementSettings& place : {shaped.ram, shaped.rom, shaped.scratchpad}) {
        settings.declare({place.base, place.size, place.wait_states});
    }
    settings.declare(scratchpad_holds(shape));
    settings.declare({cache_split, cache_seed, write_buffer});
    for (const CacheSettings& level : {first_level, second_level}) {
        settings.declare(
            {level.size, level.line, level.ways, level.replacement, level.write, level.hit_cycles});
    }
    settings.declare(
        {dram_banks, dram_row, dram_rows, t_rcd, t_cas, t_rp, refresh_interval, refresh_cycles});
    settings.declare({shaped.bus_width, bursts, arbitration, check_protocol});
    settings.declare(
        {dma_period, dma_bytes, shaped.dma_base, shaped.dma_size, dma_writes, dma_priority});
    settings.declare(region_setting);
    return settings;
}

MemoryConfig memory_config(const BoardShape& shape, const Settings& settings) {
    const Shaped shaped{shape};
    const auto width = static_cast<unsigned>(settings.get(shaped.bus_width));
    if (!std::has_single_bit(width)) {
        throw SettingError{"bus.width must be a power of two", {"bus.width"}};
    }
    return {
        .clock = {Timebase{settings.get(shaped.frequency)}, settings.get(run_ahead)},
        .ram = placement_of(shaped.ram, shape, settings),
        .dram = dram_of(settings),
        .rom = placement_of(shaped.rom, shape, settings),
        .scratchpad = scratchpad_of(shaped, settings),
        .cache = cache_of(first_level, settings),
        .splits_cache = settings.get(cache_split),
        .second_cache = cache_of(second_level, settings),
        .write_buffer = static_cast<unsigned>(settings.get(write_buffer)),
        .bus_width = width,
        .bursts = settings.get(bursts),
        .arbitration = settings.get(arbitration) == "fixed" ? Arbiter::Policy::fixed
                                                            : Arbiter::Policy::round_robin,
        .is_bus_timed = width < shape.bus_width,
        .dma = dma_of(shaped, settings),
        .dma_goes_first = settings.get(dma_priority) == "high",
        .allows_dmi = settings.get(use_dmi),
        .checks_protocol = settings.get(check_protocol),
    };
}

} // namespace callsim
