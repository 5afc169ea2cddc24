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

TEST_CASE("a port that is built by hand finds the second cache and the write buffer behind it") {
    const Kernel kernel;
    Memory ram{"ram", 0x1000, {memory_clock, 20}};
    Arbiter bus{"bus", {memory_clock}};
    bus.down.bind(ram.socket);
    Router joint{"joint"};
    joint.map(bus.add_master("cpu"), {0, never});
    WriteBuffer buffer{"buffer", {memory_clock, true, 2}, 4};
    buffer.down.bind(joint.add_initiator("buffer"));
    buffer.drain_socket().bind(bus.add_master("drain"));
    Cache first{"first", memory_clock, {{16, 16, 1}}};
    Cache second{"second", memory_clock, {{32, 16, 1}}};
    LocalPort port{"port", memory_clock, {.bus = &buffer.uncached, .data = &first.up}};
    port.make_cacheable({0, 0x1000}, true);
    ProtocolChecker between{"between"};
    first.down.bind(between.up);
    between.down.bind(second.up);
    second.down.bind(buffer.up);

    // Each read pushes the dirty line one level down, where the other master has to see it.
    const bool goes_to_buffer = GENERATE(false, true);
    std::uint64_t seen = 0;
    tlm::tlm_target_socket<>& snooped = port.snoop("other", bus.add_master("other"));
    ScriptedMaster other{"other", {memory_clock, true, 1}, {[](ScriptedMaster&) {}}};
    ScriptedMaster cpu{"cpu", {memory_clock}, [&](ScriptedMaster& master) {
                           master.write(0);
                           master.read(16);
                           if (goes_to_buffer) {
                               master.read(48);
                               master.read(32);
                           }
                           seen = other.port.peek(0, 4).value_or(0);
                       }};
    cpu.port.socket.bind(port.add_initiator("cpu"));
    other.port.socket.bind(snooped);
    run_kernel_until(memory_clock.at(1000));
    CHECK(seen == 0xFFFF'FFFF);
}

TEST_CASE("a processor is refused by a memory system without a bus") {
    const Kernel kernel;
    MemorySystem memory{"memory", plain_memory()};
    const ScriptedMaster master{"master", {memory_clock}, {}};
    CHECK_THROWS_WITH(memory.add_processor(master), Catch::Contains("is_bus_timed"));
}
