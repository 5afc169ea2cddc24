// Each figure is worked out from the parameters; docs/memory.md draws the same cases.
#include "bench.hpp"

using namespace callsim;
using namespace callsim::testing;

namespace {

using Times = std::vector<Cycles>;

constexpr Cycles ram_waits = 2;
constexpr Cycles hit_time = 1;
constexpr Cycles word_time = 1 + ram_waits;
constexpr Cycles line_time = word_time + 3; // a burst of four beats
constexpr Address cache_size = 64;

MemoryConfig direct_mapped() {
    MemoryConfig config = plain_memory(ram_waits);
    config.cache = {.shape = {.size = cache_size, .line = 16, .ways = 1}, .hit_cycles = hit_time};
    return config;
}

constexpr Cycles t_rcd = 2;
constexpr Cycles t_cas = 3;
constexpr Cycles t_rp = 4;
constexpr Address row_size = 256;

MemoryConfig two_banks() {
    MemoryConfig config = plain_memory();
    config.dram = {.banks = 2, .row_size = row_size, .t_rcd = t_rcd, .t_cas = t_cas, .t_rp = t_rp};
    return config;
}

Times times_of(const MemoryConfig& config, const std::function<Times(ScriptedMaster&)>& script) {
    Times times;
    const MemoryBench bench{config, {[&](ScriptedMaster& master) { times = script(master); }}};
    return times;
}

} // namespace

TEST_CASE("a hit takes the hit time, a miss a line more, and a dirty eviction two lines") {
    Times times;
    const MemoryBench bench{direct_mapped(), {[&](ScriptedMaster& cpu) {
                                times = {cpu.read(0), cpu.read(12), cpu.write(4, 4, Traffic::stack),
                                         cpu.read(cache_size, 4, Traffic::spill),
                                         cpu.read(0, 4, Traffic::code)};
                            }}};
    const Cycles hit = 1 + hit_time;
    CHECK(times == Times{hit + line_time, hit, hit, hit + 2 * line_time, hit + line_time});
    CHECK(bench.count("l1.data.misses") == 1);
    CHECK(bench.count("l1.data.hits") == 1);
    CHECK(bench.count("l1.stack.hits") == 1);
    CHECK(bench.count("l1.stack.write_backs") == 1);
    CHECK(bench.count("l1.spill.misses") == 1);
    CHECK(bench.count("l1.code.misses") == 1);
}

TEST_CASE("without bursts each beat of a line is a whole transfer") {
    MemoryConfig config = direct_mapped();
    config.bursts = false;
    CHECK(times_of(config, [](auto& cpu) { return Times{cpu.read(0)}; }) ==
          Times{1 + hit_time + 4 * word_time});
}

TEST_CASE("a second level spares the bus") {
    MemoryConfig config = direct_mapped();
    constexpr Cycles second_hit = 2;
    config.second_cache = {.shape = {.size = 1024, .line = 16}, .hit_cycles = second_hit};
    const Cycles from_second = 1 + hit_time + 1 + second_hit;
    CHECK(times_of(config, [](auto& cpu) {
              return Times{cpu.read(0), cpu.read(cache_size), cpu.read(0)};
          }) == Times{from_second + line_time, from_second + line_time, from_second});
}

TEST_CASE("a write buffer hides a write through until it is full") {
    MemoryConfig config = direct_mapped();
    config.ram.wait_states = 10;
    config.cache->writes_back = false;
    const auto two_writes = [](auto& cpu) { return Times{cpu.write(0), cpu.write(4)}; };
    CHECK(times_of(config, two_writes) == Times{13, 13});

    config.write_buffer = 2;
    CHECK(times_of(config, two_writes) == Times{3, 3});

    // Posted in cycle 1, the first is on the bus from 2 to 13; the second reaches the buffer in 4.
    config.write_buffer = 1;
    CHECK(times_of(config, two_writes) == Times{3, 3 + (13 - 4)});
}

TEST_CASE("code that was just written is cleaned from the data cache and fetched again") {
    MemoryConfig config = direct_mapped();
    config.splits_cache = true;
    const Cycles hit = 1 + hit_time;
    CHECK(times_of(config, [](auto& cpu) {
              return Times{cpu.read(0, 4, Traffic::code), cpu.write(0),
                           cpu.read(0, 4, Traffic::code), cpu.read(0, 4, Traffic::code)};
          }) == Times{hit + line_time, hit + line_time, hit + 2 * line_time, hit});
}

TEST_CASE("the scratchpad has its own waits, whatever the cache holds") {
    MemoryConfig config = direct_mapped();
    config.scratchpad = {{0x100, 0x20}, 0};
    CHECK(times_of(config, [](auto& cpu) {
              return Times{cpu.write(0x100), cpu.read(0x11c), cpu.read(0x120)};
          }) == Times{1, 1, 1 + hit_time + line_time});
}

TEST_CASE("DRAM opens a row, hits it, and closes it for another row of its bank") {
    CHECK(times_of(two_banks(),
                   [](auto& cpu) {
                       return Times{cpu.read(0), cpu.read(8), cpu.read(row_size),
                                    cpu.read(2 * row_size), cpu.read(row_size)};
                   }) == Times{1 + t_rcd + t_cas, 1 + t_cas, 1 + t_rcd + t_cas,
                               1 + t_rp + t_rcd + t_cas, 1 + t_cas});
}

TEST_CASE("a closed row is opened each time, once its precharge has ended") {
    MemoryConfig config = two_banks();
    config.dram->keeps_rows_open = false;
    CHECK(times_of(config, [](auto& cpu) {
              return Times{cpu.read(0), cpu.read(8), cpu.read(row_size)};
          }) == Times{1 + t_rcd + t_cas, 1 + (t_rp - 1) + t_rcd + t_cas, 1 + t_rcd + t_cas});
}

TEST_CASE("a refresh blocks the banks and closes their rows") {
    MemoryConfig config = two_banks();
    config.dram->refresh_interval = 100;
    config.dram->refresh_cycles = 6;
    CHECK(times_of(config, [](auto& cpu) {
              cpu.read(0);
              cpu.clock.advance_to(102);
              const Cycles during = cpu.read(0);
              cpu.clock.advance_to(250);
              return Times{during, cpu.read(0)};
          }) == Times{1 + (106 - 102) + t_rcd + t_cas, 1 + t_rcd + t_cas});
}

TEST_CASE("fixed priority serves the first master to its end, and round robin alternates") {
    const auto ends_under = [](Arbiter::Policy policy) {
        MemoryConfig config = plain_memory(ram_waits);
        config.arbitration = policy;
        std::array<Times, 2> ends;
        const auto two_reads = [](Times& times) {
            return [&times](ScriptedMaster& master) {
                for (int read = 0; read < 2; ++read) {
                    master.read(0);
                    times.push_back(master.clock.now());
                }
            };
        };
        const MemoryBench bench{config, {two_reads(ends[0]), two_reads(ends[1])}};
        CHECK(bench.count("bus.master1.wait_cycles") == 2 * word_time);
        return ends;
    };
    CHECK(ends_under(Arbiter::Policy::fixed) == std::array{Times{3, 6}, Times{9, 12}});
    CHECK(ends_under(Arbiter::Policy::round_robin) == std::array{Times{3, 9}, Times{6, 12}});
}

TEST_CASE("DMA steals the bus at its period, but not between a locked read and its write") {
    MemoryConfig config = plain_memory(ram_waits);
    config.dma = {.period = 10, .bytes = 4, .range = {0, 64}};
    CHECK(times_of(config, [](auto& cpu) {
              cpu.clock.advance_to(10);
              const Cycles robbed = cpu.read(0);
              cpu.clock.advance_to(18);
              cpu.port.lock_reads(true);
              return Times{robbed, cpu.read(0), cpu.write(0)};
          }) == Times{2 * word_time, word_time, word_time});
}
