#include "callsim/memory/memory_system.hpp"

#include "callsim/bus/bind_all.hpp"
#include "callsim/sim/hierarchy.hpp"
#include "callsim/sim/settings.hpp"

#include <fmt/format.h>

namespace callsim {
namespace {

// After the processor, in each cycle.
constexpr unsigned write_buffer_priority = 8;
constexpr unsigned dma_priority = 9;

bool needs_arbiter(const MemoryConfig& config) {
    return config.is_bus_timed || config.cache || config.dma;
}

ProcessorCaches caches_of(const MemoryConfig& config) {
    return {config.cache, config.splits_cache, config.second_cache, config.write_buffer};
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
    : sc_module{name}, config_{config}, router_{"router", config.allows_dmi},
      coherence_{std::make_shared<Coherence>(config.clock.timebase)} {
    CacheHierarchy::check(caches_of(config));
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
        own_.emplace(caches_of(config),
                     surroundings("cpu", "", scratchpad_ ? &scratchpad_->socket : nullptr));
        own_->port().place_scratchpad(config.scratchpad.range);
    }
}

void MemorySystem::build_memories() {
    const auto timing = [this](const Placement& place) {
        return Target::Timing{config_.clock.timebase, place.wait_states};
    };
    const Range ram = config_.ram.range;
    if (config_.external_ram == nullptr) {
        ram_ = config_.dram
                   ? std::make_unique<Dram>("dram", ram.size, timing(config_.ram), *config_.dram)
                   : std::make_unique<Memory>("ram", ram.size, timing(config_.ram));
    } else if (config_.dram || config_.ram.wait_states != 0) {
        throw SettingError{
            "an external RAM keeps its own time, so it takes no dram and no wait_states"};
    }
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

/// The prefix sets the names of its checkers and its write buffer apart from other processors'.
CacheHierarchy::Surroundings
MemorySystem::surroundings(const std::string& name, const std::string& prefix, Socket* scratchpad) {
    Socket& on_bus = bus_ ? bus_->add_master(name) : router_.add_initiator(name);
    // With only a scratchpad, it reaches others' caches as any master without one does.
    const bool is_snooped = bus_ && scratchpad != nullptr && !config_.cache;
    return {clock_of_master(write_buffer_priority),
            is_snooped ? nullptr : coherence_,
            is_snooped ? snooped(name, on_bus) : on_bus,
            [this, prefix]() -> Socket& { return bus_->add_master(prefix + "write_buffer"); },
            [this, prefix](const std::string& part, Socket& target) -> Socket& {
                return checked(prefix + part, target);
            },
            scratchpad,
            config_.allows_dmi};
}

MemorySystem::Socket& MemorySystem::snooped(const std::string& name, Socket& on_bus) {
    const Scope scope{*this};
    return snoopers_
        .emplace_back(("snoop_" + name).c_str(), config_.clock.timebase, *coherence_, on_bus)
        .up;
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
    return checked(name, own_   ? own_->port().add_initiator(name)
                         : bus_ ? snooped(name, bus_->add_master(name))
                                : router_.add_initiator(name));
}

void MemorySystem::add_processor(const sc_core::sc_module& processor,
                                 const ProcessorCaches& caches) {
    if (!bus_ || is_complete_) {
        throw std::logic_error{
            "a processor is added before complete(), to a memory system with is_bus_timed"};
    }
    CacheHierarchy::check(caches);
    std::string name = processor.name();
    std::ranges::replace(name, '.', '_');
    if (caches.cache) {
        const Scope scope{*this};
        return bind_all(
            processor,
            processors_.emplace_back(name.c_str(), caches, surroundings(name, name + "_", nullptr))
                .caches.port());
    }
    Socket& on_bus = checked(name, snooped(name, bus_->add_master(name)));
    const Scope scope{*this};
    Router& joint = joints_.emplace_back(name.c_str());
    joint.map(on_bus, {0, never});
    bind_all(processor, joint);
}

tlm::tlm_target_socket<>& MemorySystem::add_master(const std::string& name) {
    if (!bus_) {
        throw std::logic_error{"a further master needs a memory system with is_bus_timed"};
    }
    return checked(name, snooped(name, bus_->add_master(name)));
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
    is_complete_ = true;
    router_.map_under(ram_ ? ram_->socket : *config_.external_ram, config_.ram.range);
    if (config_.cache || !processors_.empty()) {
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
        dma_->socket().bind(checked(
            "dma", snooped("dma", dma_place_ != nullptr ? *dma_place_ : bus_->add_master("dma"))));
    }
}

/// A line that would reach past the range's edge is left uncached.
void MemorySystem::make_cacheable(Range range, bool is_writable) {
    const Address line = coherence_->block_size();
    const Address start = (range.start + line - 1) / line * line;
    const Address end = range.end() / line * line;
    if (start >= end) {
        return;
    }
    if (config_.cache) {
        own_->port().make_cacheable({start, end - start}, is_writable);
    }
    for (ProcessorPart& processor : processors_) {
        processor.caches.port().make_cacheable({start, end - start}, is_writable);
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
    if (own_) {
        return own_->port().transport_dbg(payload);
    }
    const unsigned reached = router_.transport_dbg(payload);
    coherence_->reconcile_copies(command, address, bytes.first(reached),
                                 config_.clock.timebase.now());
    return reached;
}

} // namespace callsim
