#include "bench.hpp"

using namespace callsim;
using namespace callsim::testing;

namespace {

/// Two processors, each with a cache of 16-byte lines: a line is four beats of the bus.
struct Pair {
    std::vector<Cycles> lengths;
    std::vector<ScriptedMaster::Script> scripts{2};
    std::vector<std::tuple<unsigned, bool, Address>> errands;

    /// The errands are a hundred cycles apart, so none waits for the bus.
    std::vector<Cycles> run(bool writes_back) {
        for (unsigned number = 0; number < scripts.size(); ++number) {
            scripts[number] = [this, number](ScriptedMaster& master) {
                for (Cycles turn = 0; turn < errands.size(); ++turn) {
                    if (const auto [who, writes, address] = errands[turn]; who == number) {
                        master.clock.advance_to(100 * turn);
                        lengths.push_back(writes ? master.write(address) : master.read(address));
                    }
                }
            };
        }
        MemoryConfig config = plain_memory();
        config.cache = {{256, 16, 2}, writes_back};
        const MemoryBench bench{config, scripts, {{{config.cache}}, MainMemory::ours}};
        return lengths;
    }
};

constexpr bool reads = false;
constexpr bool writes = true;

} // namespace

TEST_CASE("a shared line costs what it has to move") {
    constexpr Cycles hit = 1;
    constexpr Cycles line = 4;
    constexpr Cycles address_only = 1;
    Pair pair;
    pair.errands = {{0, reads, 0},  {0, writes, 0}, {1, reads, 4},  {0, reads, 0},  {1, reads, 4},
                    {1, writes, 4}, {1, writes, 4}, {0, writes, 0}, {1, writes, 16}};
    CHECK(pair.run(true) == std::vector<Cycles>{hit + line, hit, hit + 2 * line, hit, hit,
                                                hit + address_only, hit, hit + 2 * line,
                                                hit + line});
}

TEST_CASE("a write-through invalidates the other copy as it goes by") {
    Pair pair;
    pair.errands = {{0, reads, 0}, {1, reads, 0}, {0, writes, 0}, {0, reads, 0}, {1, reads, 0}};
    CHECK(pair.run(false) == std::vector<Cycles>{5, 5, 2, 1, 5});
}

TEST_CASE("a lock on cached bytes holds up only those who want them") {
    MemoryConfig config = plain_memory();
    config.cache = {{256, 16, 2}};
    const auto hold = [](ScriptedMaster& master) {
        master.port.lock(4);
        master.read(0);
        master.clock.advance_to(100);
        master.port.unlock();
    };
    Cycles elsewhere = 0;
    Cycles done = 0;
    const auto write = [&](ScriptedMaster& master) {
        master.clock.advance_to(20);
        elsewhere = master.write(64);
        master.write(0);
        done = master.clock.now();
    };
    const MemoryBench bench{config, {hold, write}};
    CHECK(elsewhere == 1);
    CHECK(done == 101);
}

TEST_CASE("a processor is refused by a memory system without a bus") {
    const Kernel kernel;
    MemorySystem memory{"memory", plain_memory()};
    const ScriptedMaster master{"master", {memory_clock}, {}};
    CHECK_THROWS_WITH(memory.add_processor(master), Catch::Contains("is_bus_timed"));
}
