#include "callsim/memory/memory_system.hpp"

#include "callsim/sim/hierarchy.hpp"
#include "callsim/sim/settings.hpp"

#include <fmt/core.h>

namespace callsim {
namespace {

// After the processor, in each cycle.
constexpr unsigned write_buffer_priority = 8;
constexpr unsigned dma_priority = 9;

bool needs_arbiter(const MemoryConfig& config) {
    return config.is_bus_timed || config.cache || config.dma;
}

void check_cache(const std::optional<Cache::Config>& cache, const std::string& prefix) {
    if (const std::string flaw = cache ? cache->shape.flaw() : ""; !flaw.empty()) {
        throw SettingError{fmt::format("{}.size, .line and .ways make no cache: {}", prefix, flaw),
                           {prefix + ".size", prefix + ".line", prefix + ".ways"}};
    }
}

void check_caches(const MemoryConfig& config) {
    check_cache(config.cache, "cache");
    check_cache(config.second_cache, "cache.l2");
    if (config.second_cache && !config.cache) {
        throw SettingError{"cache.l2.size needs a first level; set cache.size", {"cache.l2.size"}};
    }
    if (config.write_buffer != 0 && !config.cache) {
        throw SettingError{"cache.write_buffer needs a cache; set cache.size",
                           {"cache.write_buffer"}};
    }
    // A line that was filled in two transfers could miss another master's write between them.
    if (config.second_cache && config.second_cache->shape.line < config.cache->shape.line) {
        throw SettingError{"cache.l2.line must be at least cache.line",
                           {"cache.l2.line", "cache.line"}};
    }
}

[[noreturn]] void refuse_overlap(const std::string& name, Range range, const std::string& other,
                                 Range taken) {
    const auto describe = [](const std::string& part, Range at) {
        return fmt::format("{} (0x{:x} to 0x{:x})", part, at.start, at.end() - 1);
    };
    throw SettingError{fmt::format("{} and {} overlap in the memory map", describe(name, range),
                                   describe(other, taken)),
                       {name + ".base", name + ".size", other + ".base", other + ".size"}};
}

} // namespace

MemorySystem::MemorySystem(const sc_core::sc_module_name& name, const MemoryConfig& config)
    : sc_module{name}, config_{config}, router_{"router", config.allows_dmi} {
    check_caches(config);
    build_memories();
    if (needs_arbiter(config)) {
        bus_.emplace("bus", Arbiter::Config{config.clock.timebase, config.bus_width, config.bursts,
                                            config.arbitration});
        bus_->down.bind(checked("bus", router_.add_initiator("bus")));
    }
    // An earlier master outranks a later one.
    if (config.dma && config.dma_goes_first) {
        dma_place_ = &bus_->add_master("dma");
    }
    if (config.cache || scratchpad_) {
        build_port();
    }
}

void MemorySystem::build_memories() {
    const auto timing = [this](const Placement& place) {
        return Target::Timing{config_.clock.timebase, place.wait_states};
    };
    const Range ram = config_.ram.range;
    ram_ = config_.dram
               ? std::make_unique<Dram>("dram", ram.size, timing(config_.ram), *config_.dram)
               : std::make_unique<Memory>("ram", ram.size, timing(config_.ram));
    if (const Range rom = config_.rom.range; rom.size != 0) {
        if (rom.overlaps(ram)) {
            refuse_overlap("rom", rom, "memory", ram);
        }
        claim("rom", rom);
        router_.map(rom_.emplace("rom", rom.size, timing(config_.rom), Memory::Kind::rom).socket,
                    rom);
    }
    if (const Range scratchpad = config_.scratchpad.range; scratchpad.size != 0) {
        claim("scratchpad", scratchpad);
        scratchpad_.emplace("scratchpad", scratchpad.size, timing(config_.scratchpad));
    }
}

/// From the bus upwards.
void MemorySystem::build_port() {
    LocalPort::Paths paths{.bus = &bus_socket("cpu"),
                           .scratchpad = scratchpad_ ? &scratchpad_->socket : nullptr};
    if (config_.cache) {
        Socket* below = nullptr;
        if (config_.write_buffer != 0) {
            write_buffer_.emplace("write_buffer", clock_of_master(write_buffer_priority),
                                  config_.write_buffer);
            write_buffer_->down.bind(checked("write_buffer", *paths.bus));
            write_buffer_->drain_socket().bind(checked("drain", bus_->add_master("write_buffer")));
            below = &write_buffer_->up;
            paths.bus = &write_buffer_->uncached;
        } else {
            std::tie(below, paths.bus) = fork(*paths.bus);
        }
        if (config_.second_cache) {
            below = &add_cache("l2", *config_.second_cache, *below).up;
        }
        if (config_.splits_cache) {
            const auto [for_data, for_code] = fork(*below);
            Cache& data_cache = add_cache("l1d", *config_.cache, *for_data);
            paths.code_cache = &add_cache("l1i", *config_.cache, *for_code);
            paths.code_cache->stand_beside(data_cache);
            paths.data = &data_cache.up;
        } else {
            paths.data = &add_cache("l1", *config_.cache, *below).up;
        }
    }
    port_.emplace("port", config_.clock.timebase, paths);
    port_->place_scratchpad(config_.scratchpad.range);
}

Cache& MemorySystem::add_cache(const char* name, const Cache::Config& config, Socket& below) {
    Cache& cache = caches_.emplace_back(name, config_.clock.timebase, config);
    cache.down.bind(checked(name, below));
    return cache;
}

/// Two sockets that lead to one.
std::pair<MemorySystem::Socket*, MemorySystem::Socket*> MemorySystem::fork(Socket& below) {
    Router& joint = joints_.emplace_back(fmt::format("joint{}", joints_.size()).c_str());
    joint.map(below, {0, never});
    return {&joint.add_initiator("first"), &joint.add_initiator("second")};
}

MemorySystem::Socket& MemorySystem::bus_socket(const std::string& name) {
    return bus_ ? bus_->add_master(name) : router_.add_initiator(name);
}

MemorySystem::Socket& MemorySystem::snooped(const std::string& name, Socket& on_bus) {
    return checked(name, config_.cache ? port_->snoop(name, on_bus) : on_bus);
}

MemorySystem::Socket& MemorySystem::checked(const std::string& name, Socket& target) {
    if (!config_.checks_protocol) {
        return target;
    }
    const Scope scope{*this};
    ProtocolChecker& checker = checkers_.emplace_back(("check_" + name).c_str());
    checker.down.bind(target);
    return checker.up;
}

RunAhead::Config MemorySystem::clock_of_master(unsigned priority) const {
    return {config_.clock.timebase, config_.clock.enabled, priority};
}

tlm::tlm_target_socket<>& MemorySystem::add_initiator(const std::string& name) {
    return checked(name, port_ ? port_->add_initiator(name) : bus_socket(name));
}

tlm::tlm_target_socket<>& MemorySystem::add_master(const std::string& name) {
    if (!bus_) {
        throw std::logic_error{"a further master needs a memory system with is_bus_timed"};
    }
    return snooped(name, bus_->add_master(name));
}

void MemorySystem::claim(const std::string& name, Range range) {
    for (const auto& [other, taken] : claims_) {
        if (taken.overlaps(range)) {
            refuse_overlap(name, range, other, taken);
        }
    }
    claims_.emplace_back(name, range);
}

void MemorySystem::map_device(tlm::tlm_target_socket<>& device, Range range) {
    claim(device.get_parent_object()->basename(), range);
    router_.map(device, range);
}

void MemorySystem::complete() {
    const Scope scope{*this};
    router_.map_under(ram_->socket, config_.ram.range);
    if (config_.cache) {
        std::vector<Range> taken(claims_.size());
        std::ranges::transform(claims_, taken.begin(),
                               [](const auto& claimed) { return claimed.second; });
        for (const Range part : free_parts(config_.ram.range, taken)) {
            make_cacheable(part, true);
        }
        make_cacheable(config_.rom.range, false);
    }
    if (config_.dma) {
        if (!config_.ram.range.holds(config_.dma->range)) {
            throw SettingError{"dma.base and dma.size must lie within RAM",
                               {"dma.base", "dma.size"}};
        }
        dma_.emplace("dma", clock_of_master(dma_priority), *config_.dma);
        dma_->socket().bind(
            snooped("dma", dma_place_ != nullptr ? *dma_place_ : bus_->add_master("dma")));
    }
}

/// A line that would reach past the range's edge is left uncached.
void MemorySystem::make_cacheable(Range range, bool is_writable) {
    const Address line = std::max(config_.cache->shape.line,
                                  config_.second_cache ? config_.second_cache->shape.line : 1);
    const Address start = (range.start + line - 1) / line * line;
    const Address end = range.end() / line * line;
    if (start < end) {
        port_->make_cacheable({start, end - start}, is_writable);
    }
}

std::size_t MemorySystem::peek(Address address, std::span<unsigned char> bytes) {
    return debug(tlm::TLM_READ_COMMAND, address, bytes);
}

std::size_t MemorySystem::poke(Address address, std::span<const unsigned char> bytes) {
    // A payload has no pointer to const, and no target changes the data of a write.
    return debug(tlm::TLM_WRITE_COMMAND, address,
                 {const_cast<unsigned char*>(bytes.data()), bytes.size()});
}

std::size_t MemorySystem::debug(tlm::tlm_command command, Address address,
                                std::span<unsigned char> bytes) {
    tlm::tlm_generic_payload payload;
    prepare(payload, command, address, bytes);
    return port_ ? port_->transport_dbg(payload) : router_.transport_dbg(payload);
}

} // namespace callsim
