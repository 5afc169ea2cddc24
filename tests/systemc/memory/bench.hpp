#pragma once

#include "callsim/bus/bridge.hpp"
#include "callsim/memory/memory_system.hpp"
#include "callsim/sim/hierarchy.hpp"
#include "callsim/sim/kernel.hpp"
#include "callsim/testing/catch.hpp"

#include "foreign_memory.hpp"

namespace callsim::testing {

inline constexpr Timebase memory_clock{100'000'000};
inline constexpr Address bench_ram = 0x4000;

/// RAM on a bus of 4 bytes, with the protocol checkers on.
inline MemoryConfig plain_memory(Cycles wait_states = 0) {
    return {.clock = {memory_clock},
            .ram = {{0, bench_ram}, wait_states},
            .bus_width = 4,
            .checks_protocol = true};
}

/// A master whose shortest transfer is one cycle, in a thread of its own.
class ScriptedMaster : public sc_core::sc_module {
public:
    using Script = std::function<void(ScriptedMaster&)>;

    RunAhead clock;
    Initiator port{basename(), clock};

    ScriptedMaster(const sc_core::sc_module_name& name, const RunAhead::Config& config,
                   Script script)
        : sc_module{name}, clock{config} {
        sc_core::sc_spawn([this, script = std::move(script)] {
            clock.advance_to(0);
            script(*this);
        });
    }

    /// Makes a transfer, waits for its end, and returns the cycles that it took.
    Cycles transfer(tlm::tlm_command command, Address address, std::span<unsigned char> bytes,
                    Traffic traffic = Traffic::data) {
        const Cycles start = clock.now();
        const Initiator::Reply reply = port.transfer(command, address, bytes, traffic);
        if (!reply.ok) {
            throw std::runtime_error{"an error response at " + std::to_string(address)};
        }
        clock.advance_to(start + 1 + reply.waits);
        return 1 + reply.waits;
    }
    Cycles read(Address address, std::size_t size = 4, Traffic traffic = Traffic::data) {
        std::vector<unsigned char> bytes(size);
        return transfer(tlm::TLM_READ_COMMAND, address, bytes, traffic);
    }
    Cycles write(Address address, std::size_t size = 4, Traffic traffic = Traffic::data) {
        std::vector<unsigned char> bytes(size, 0xff);
        return transfer(tlm::TLM_WRITE_COMMAND, address, bytes, traffic);
    }
};

/// Ours, or someone else's that waits in b_transport, or one that has only nb_transport.
enum class MainMemory { ours, blocking, four_phase };

/// A memory system that has run scripts: the first in the processor's place, the rest as further
/// processors and then as masters.
class MemoryBench {
public:
    struct Extras {
        std::vector<ProcessorCaches> processors;
        MainMemory main_memory;
    };

    MemoryBench(const MemoryConfig& config, const std::vector<ScriptedMaster::Script>& scripts,
                Cycles cycles = 1'000'000)
        : MemoryBench{config, scripts, Extras{}, cycles} {}

    MemoryBench(const MemoryConfig& config, const std::vector<ScriptedMaster::Script>& scripts,
                const Extras& extras, Cycles cycles = 1'000'000)
        : memory_{"memory", fitted(config, scripts.size(), extras.main_memory)} {
        for (const ScriptedMaster::Script& script : scripts) {
            const auto number = static_cast<unsigned>(masters_.size());
            const std::string name = "master" + std::to_string(number);
            ScriptedMaster& master = masters_.emplace_back(
                name.c_str(), RunAhead::Config{memory_clock, config.clock.enabled, number}, script);
            if (number == 0) {
                master.port.socket.bind(memory_.add_initiator(name));
            } else if (number <= extras.processors.size()) {
                memory_.add_processor(master, extras.processors[number - 1]);
            } else {
                master.port.socket.bind(memory_.add_master(name));
            }
        }
        memory_.complete();
        run_kernel_until(memory_clock.at(cycles));
    }

    MemorySystem& memory() { return memory_; }

    [[nodiscard]] std::uint64_t count(const std::string& name) const {
        for (const Counter* counter : find_all<Counter>(memory_)) {
            if (name_below(memory_, *counter) == name) {
                return counter->value();
            }
        }
        throw std::out_of_range{"no counter " + name};
    }

private:
    MemoryConfig fitted(MemoryConfig config, std::size_t masters, MainMemory kind) {
        config.is_bus_timed = config.is_bus_timed || masters > 1;
        if (kind != MainMemory::ours) {
            const bool is_four_phase = kind == MainMemory::four_phase;
            foreign_.emplace("foreign", bench_ram, is_four_phase);
            bridge_.emplace("bridge", BridgeConfig{memory_clock, is_four_phase});
            bridge_->down.bind(checker_.emplace("checker").up);
            checker_->down.bind(foreign_->socket);
            config.external_ram = &bridge_->up;
            config.ram.wait_states = 0;
            config.dram.reset();
        }
        return config;
    }

    Kernel kernel_;
    std::optional<ForeignMemory<>> foreign_;
    std::optional<ProtocolChecker> checker_;
    std::optional<Bridge<>> bridge_;
    MemorySystem memory_;
    std::deque<ScriptedMaster> masters_;
};

} // namespace callsim::testing
