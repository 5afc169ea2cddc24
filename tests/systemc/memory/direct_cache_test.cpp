#include "bench.hpp"
#include "dice.hpp"

#include <tlm_utils/simple_initiator_socket.h>

using namespace callsim;
using namespace callsim::testing;

namespace {

/// What a master sees of random accesses near a few places, some of them under a lock.
void wander(ScriptedMaster& master, unsigned seed, std::vector<std::uint64_t>& seen) {
    Dice dice{seed};
    for (int count = 0; count < 2000; ++count) {
        const Address address =
            std::array<Address, 4>{0, 0x400, bench_ram - 16, bench_ram + 0x100}[dice.below(4)] +
            dice.below(24);
        const unsigned size = 1 + dice.below(8);
        const auto traffic = static_cast<Traffic>(dice.below(4));
        master.port.lock_reads(dice.below(16) == 0);
        const Cycles start = master.clock.now();
        const Initiator::Reply reply = dice.below(3) == 0
                                           ? master.port.write(address, size, count, traffic)
                                           : master.port.read(address, size, traffic);
        master.clock.advance_to(start + 1 + reply.waits);
        seen.insert(seen.end(), {reply.ok ? reply.data : never, master.clock.now(),
                                 master.port.peek(address, size).value_or(never)});
    }
}

/// A module of a user's, which has only blocking transport.
class TransferCounter : public sc_core::sc_module {
public:
    tlm_utils::multi_passthrough_target_socket<TransferCounter> up{"up"};
    tlm_utils::simple_initiator_socket<TransferCounter> down{"down"};
    unsigned transfers = 0;

    explicit TransferCounter(const sc_core::sc_module_name& name) : sc_module{name} {
        up.register_b_transport(this, &TransferCounter::b_transport);
    }

private:
    void b_transport(int /*port*/, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
        ++transfers;
        down->b_transport(payload, delay);
    }
};

} // namespace

TEST_CASE("hits that an initiator serves itself give the same data, cycles and counts") {
    const unsigned seed = GENERATE(range(0U, 60U));
    const auto outcome = [seed](bool is_direct) {
        Dice dice{seed};
        const ProcessorCaches caches = random_caches(dice);
        MemoryConfig config = plain_memory(dice.below(3));
        config.cache = caches.cache.value_or(random_cache(dice));
        config.cache->shape.size *= 4;
        config.splits_cache = caches.splits_cache;
        config.second_cache = caches.second_cache;
        config.write_buffer = caches.write_buffer;
        config.rom = {{bench_ram + 0x100, 0x100}};
        config.checks_protocol = false;
        config.allows_dmi = is_direct;

        std::vector<std::uint64_t> seen;
        MemoryBench bench{config, {[&](ScriptedMaster& master) { wander(master, seed, seen); }}};
        for (const Counter* counter : find_all<Counter>(bench.memory())) {
            seen.push_back(counter->value());
        }
        return seen;
    };
    CAPTURE(seed);
    const std::vector<std::uint64_t> direct = outcome(true);
    CHECK(direct.size() > 6000);
    CHECK((direct == outcome(false)));
}

TEST_CASE("a module between a processor and its cache sees every hit") {
    const Kernel kernel;
    MemoryConfig config = plain_memory();
    config.cache = Cache::Config{{256}};
    config.checks_protocol = false;
    MemorySystem memory{"memory", config};
    ScriptedMaster master{"master", {memory_clock}, [](ScriptedMaster& self) {
                              for (int count = 0; count < 10; ++count) {
                                  self.port.read(0, 4, Traffic::data);
                              }
                          }};
    TransferCounter counter{"counter"};
    master.port.socket.bind(counter.up);
    counter.down.bind(memory.add_initiator("master"));
    memory.complete();
    run_kernel_until(memory_clock.at(1000));
    CHECK(counter.transfers == 10);
}
