#pragma once

#include "callsim/bus/arbiter.hpp"
#include "callsim/memory/cache.hpp"
#include "callsim/memory/dma.hpp"
#include "callsim/memory/dram.hpp"

#include <optional>

namespace callsim {

/// A memory and where it lies; a size of 0 is none.
struct Placement {
    Range range{0, 0};
    Cycles wait_states = 0;
};

/// The caches of one processor; with none set it goes straight to the bus.
struct ProcessorCaches {
    std::optional<Cache::Config> cache{};
    bool splits_cache = false; ///< into two of that size, for code and for data
    std::optional<Cache::Config> second_cache{};
    unsigned write_buffer = 0; ///< entries
};

struct MemoryConfig {
    RunAhead::Config clock; ///< the processor's
    Placement ram;
    std::optional<Dram::Config> dram{};
    Placement rom{};
    Placement scratchpad{};

    // As in ProcessorCaches, for the initiators of MemorySystem::add_initiator.
    std::optional<Cache::Config> cache{};
    bool splits_cache = false;
    std::optional<Cache::Config> second_cache{};
    unsigned write_buffer = 0;

    unsigned bus_width = 8;
    bool bursts = true;
    Arbiter::Policy arbitration = Arbiter::Policy::fixed;
    /// Whether the bus needs its arbiter although nothing here asks for one: it is narrower than
    /// the processor's transfers, or masters or processors will be added.
    bool is_bus_timed = false;
    std::optional<Dma::Config> dma{};
    bool dma_goes_first = true;

    bool allows_dmi = true;
    bool checks_protocol = false;

    /// A target of your own in the place of our RAM, at `ram.range`. It is cached, and it sees
    /// addresses from the start of that range.
    tlm::tlm_target_socket<>* external_ram = nullptr;
};

} // namespace callsim
