#include "bench.hpp"
#include "dice.hpp"

#include <list>

using namespace callsim;
using namespace callsim::testing;

namespace {

constexpr Address busy_bytes = 256;

MemoryConfig random_hierarchy(Dice& dice) {
    MemoryConfig config = plain_memory(dice.below(4));
    config.bus_width = 1U << dice.below(4);
    config.bursts = dice.coin();
    config.arbitration = static_cast<Arbiter::Policy>(dice.below(2));
    if (dice.coin()) {
        config.dram = {1 + dice.below(4), 32, dice.coin(),  dice.below(4), dice.below(4),
                       dice.below(4),     50, dice.below(9)};
    }
    const ProcessorCaches caches = random_caches(dice);
    config.cache = caches.cache;
    config.splits_cache = caches.splits_cache;
    config.second_cache = caches.second_cache;
    config.write_buffer = caches.write_buffer;
    if (dice.below(3) == 0) {
        config.dma = {5 + dice.below(40), 1 + dice.below(8), {0, busy_bytes}};
    }
    return config;
}

/// Each word has one writer, so a flat memory is a history of values for each byte. A read may
/// see any value from the last write that ended before it to the last that began before its end.
class FlatMemory {
public:
    void write(ScriptedMaster& master, Address address, std::vector<unsigned char> bytes) {
        for (std::size_t at = 0; at < bytes.size(); ++at) {
            bytes_[address + at].values.push_back(bytes[at]);
        }
        master.transfer(tlm::TLM_WRITE_COMMAND, address, bytes);
        for (std::size_t at = 0; at < bytes.size(); ++at) {
            ++bytes_[address + at].ended;
        }
    }

    std::vector<unsigned char> read(ScriptedMaster& master, Range range, Traffic traffic) {
        std::vector<std::size_t> oldest;
        for (Address at = range.start; at < range.end(); ++at) {
            oldest.push_back(bytes_[at].ended);
        }
        std::vector<unsigned char> bytes(range.size);
        master.transfer(tlm::TLM_READ_COMMAND, range.start, bytes, traffic);
        for (std::size_t at = 0; at < bytes.size(); ++at) {
            const auto allowed = std::span{bytes_[range.start + at].values}.subspan(oldest[at]);
            wrong_reads += std::ranges::count(allowed, bytes[at]) == 0 ? 1 : 0;
        }
        return bytes;
    }

    [[nodiscard]] std::vector<unsigned char> contents() const {
        std::vector<unsigned char> all(bytes_.size());
        std::ranges::transform(bytes_, all.begin(),
                               [](const Byte& at) { return at.values.back(); });
        return all;
    }

    unsigned wrong_reads = 0;

private:
    struct Byte {
        std::vector<unsigned char> values{0};
        std::size_t ended = 0;
    };
    std::array<Byte, busy_bytes> bytes_;
};

/// Every byte that a master read, and the cycle in which each of its transfers ended.
using Log = std::vector<std::uint64_t>;
constexpr unsigned writers = 3;
constexpr unsigned transfers_each = 150;

void random_traffic(ScriptedMaster& master, unsigned number, Dice dice, FlatMemory& flat,
                    Log& log) {
    for (unsigned step = 0; step < transfers_each; ++step) {
        master.clock.advance_to(master.clock.now() + dice.below(number == 0 ? 3 : 40));
        if (dice.coin()) {
            const Address word = dice.below(busy_bytes / 4 / writers) * writers + number;
            const unsigned offset = dice.below(4);
            std::vector<unsigned char> bytes(1 + dice.below(4 - offset));
            std::ranges::generate(bytes, [&] { return dice.below(256); });
            flat.write(master, word * 4 + offset, bytes);
        } else {
            const Range range{dice.below(busy_bytes - 8), 1 + dice.below(8)};
            const auto bytes = flat.read(master, range, static_cast<Traffic>(dice.below(4)));
            log.insert(log.end(), bytes.begin(), bytes.end());
        }
        log.push_back(master.clock.now());
    }
}

std::array<Log, writers> check_against_flat_memory(const MemoryConfig& config, unsigned seed,
                                                   const MemoryBench::Extras& extras = {}) {
    FlatMemory flat;
    std::array<Log, writers> logs;
    unsigned finished = 0;
    std::vector<ScriptedMaster::Script> scripts;
    for (unsigned number = 0; number < writers; ++number) {
        scripts.emplace_back([&, number](ScriptedMaster& master) {
            random_traffic(master, number, Dice{seed * writers + number}, flat, logs[number]);
            if (++finished == writers) {
                sc_core::sc_pause();
            }
        });
    }
    MemoryBench bench{config, scripts, extras};
    REQUIRE(finished == writers);
    REQUIRE(flat.wrong_reads == 0);
    std::vector<unsigned char> contents(busy_bytes);
    bench.memory().peek(0, contents);
    REQUIRE(contents == flat.contents());
    return logs;
}

/// The textbook cache: each set is a list, with its next victim at the back.
struct ListCache {
    Cache::Config config;
    std::map<Address, std::list<std::pair<Address, bool>>> sets{};
    std::uint64_t hits = 0;
    std::uint64_t write_backs = 0;

    void access(Address address, bool is_write) {
        const TagStore::Shape& shape = config.shape;
        const Address line = address / shape.line;
        auto& set = sets[line % (shape.size / shape.line / shape.ways)];
        auto found = std::ranges::find(set, line, &std::pair<Address, bool>::first);
        if (found != set.end()) {
            ++hits;
            if (shape.replacement == TagStore::Replacement::lru) {
                set.splice(set.begin(), set, found);
            }
        } else if (is_write && !config.writes_back) {
            return;
        } else {
            found = set.emplace(set.begin(), line, false);
        }
        found->second = found->second || (is_write && config.writes_back);
        if (set.size() > shape.ways) {
            write_backs += set.back().second ? 1 : 0;
            set.pop_back();
        }
    }
};

struct Errand {
    Cycles pause;
    unsigned beats;
};
using Errands = std::vector<std::vector<Errand>>;

/// When each master's transfers end, by a plain arbiter that looks at every cycle.
std::vector<Log> ends_cycle_by_cycle(const Errands& errands, const MemoryConfig& config) {
    const std::size_t count = errands.size();
    std::vector<Log> ends(count);
    std::size_t last = count - 1;
    Cycles busy_until = 0;
    for (Cycles now = 0; now < 10'000; ++now) {
        for (std::size_t turn = 0; turn < count && now >= busy_until; ++turn) {
            const std::size_t master =
                config.arbitration == Arbiter::Policy::fixed ? turn : (last + 1 + turn) % count;
            Log& done = ends[master];
            if (done.size() == errands[master].size()) {
                continue;
            }
            const Errand& next = errands[master][done.size()];
            if (now >= (done.empty() ? 0 : done.back()) + next.pause) {
                const Cycles waits = config.ram.wait_states * (config.bursts ? 1 : next.beats);
                busy_until = now + next.beats + waits;
                done.push_back(busy_until);
                last = master;
            }
        }
    }
    return ends;
}

} // namespace

TEST_CASE("masters read what a flat memory holds, at the same cycles without run-ahead") {
    for (unsigned seed = 0; seed < 200; ++seed) {
        CAPTURE(seed);
        Dice dice{seed};
        MemoryConfig config = random_hierarchy(dice);
        const auto ahead = check_against_flat_memory(config, seed);
        config.clock.enabled = false;
        REQUIRE(check_against_flat_memory(config, seed) == ahead);
    }
}

TEST_CASE("hits and write-backs equal those of a cache made of lists") {
    for (unsigned seed = 0; seed < 100; ++seed) {
        CAPTURE(seed);
        Dice dice{seed};
        MemoryConfig config = plain_memory();
        config.cache = random_cache(dice);
        config.cache->shape.replacement = static_cast<TagStore::Replacement>(dice.below(2));
        ListCache model{*config.cache};
        const MemoryBench bench{config, {[&](ScriptedMaster& cpu) {
                                    for (int step = 0; step < 300; ++step) {
                                        const Address address = dice.below(
                                            2 * static_cast<unsigned>(model.config.shape.size));
                                        const bool is_write = dice.coin();
                                        model.access(address, is_write);
                                        is_write ? cpu.write(address, 1) : cpu.read(address, 1);
                                    }
                                }}};
        REQUIRE(bench.count("l1.data.hits") == model.hits);
        REQUIRE(bench.count("l1.data.misses") == 300 - model.hits);
        REQUIRE(bench.count("l1.data.write_backs") == model.write_backs);
    }
}

TEST_CASE("grants equal those of a cycle-by-cycle arbiter") {
    for (unsigned seed = 0; seed < 200; ++seed) {
        CAPTURE(seed);
        Dice dice{seed};
        MemoryConfig config = plain_memory(dice.below(3));
        config.bursts = dice.coin();
        config.arbitration = static_cast<Arbiter::Policy>(dice.below(2));
        config.clock.enabled = dice.below(4) != 0;
        Errands errands(2 + dice.below(3), std::vector<Errand>(40));
        std::vector<Log> ends(errands.size());
        std::vector<ScriptedMaster::Script> scripts;
        for (std::size_t number = 0; number < errands.size(); ++number) {
            const unsigned longest_pause = 1 + dice.below(30);
            std::ranges::generate(errands[number], [&] {
                return Errand{dice.below(longest_pause), 1 + dice.below(3)};
            });
            scripts.emplace_back([&, number](ScriptedMaster& master) {
                for (const Errand& errand : errands[number]) {
                    master.clock.advance_to(master.clock.now() + errand.pause);
                    master.read(0, std::size_t{errand.beats} * config.bus_width);
                    ends[number].push_back(master.clock.now());
                }
            });
        }
        const MemoryBench bench{config, scripts};
        REQUIRE(ends == ends_cycle_by_cycle(errands, config));
    }
}

TEST_CASE("processors with private caches read what a flat memory holds, over any main memory") {
    for (unsigned seed = 0; seed < 300; ++seed) {
        CAPTURE(seed);
        Dice dice{seed};
        MemoryConfig config = random_hierarchy(dice);
        const MemoryBench::Extras extras{{random_caches(dice), random_caches(dice)},
                                         static_cast<MainMemory>(dice.below(3))};
        const auto ahead = check_against_flat_memory(config, seed, extras);
        config.clock.enabled = false;
        REQUIRE(ahead == check_against_flat_memory(config, seed, extras));
    }
}

TEST_CASE("a locked update loses no other update, and undoes no plain write") {
    constexpr unsigned rounds = 40;
    constexpr Address word = 0x1E; // it straddles two lines of any size
    for (unsigned seed = 0; seed < 300; ++seed) {
        CAPTURE(seed);
        Dice dice{seed};
        const MemoryConfig config = random_hierarchy(dice);
        MemoryBench::Extras extras{{random_caches(dice), random_caches(dice)},
                                   static_cast<MainMemory>(dice.below(3))};
        const auto pause = [&dice](ScriptedMaster& master) {
            master.clock.advance_to(master.clock.now() + dice.below(12));
        };
        // The low half counts. The high half is a plain writer's, and is only written back.
        const auto count = [&](ScriptedMaster& master) {
            for (unsigned round = 0; round < rounds; ++round) {
                std::array<unsigned char, 4> bytes{};
                master.port.lock_reads(true);
                master.transfer(tlm::TLM_READ_COMMAND, word, bytes);
                master.port.lock_reads(false);
                ++bytes[0];
                pause(master);
                master.transfer(tlm::TLM_WRITE_COMMAND, word, bytes);
                master.read(Address{4} * dice.below(busy_bytes / 4));
                pause(master);
            }
        };
        unsigned undone = 0;
        const auto write_plainly = [&](ScriptedMaster& master) {
            for (unsigned char value = 1; value <= rounds; ++value) {
                unsigned char seen = value;
                master.transfer(tlm::TLM_WRITE_COMMAND, word + 3, {&seen, 1});
                pause(master);
                master.transfer(tlm::TLM_READ_COMMAND, word + 3, {&seen, 1});
                undone += seen != value ? 1 : 0;
            }
        };
        std::vector<ScriptedMaster::Script> scripts(4, count);
        scripts[dice.below(4)] = write_plainly;
        MemoryBench bench{config, scripts, extras, 200'000};
        std::array<unsigned char, 4> bytes{};
        bench.memory().peek(word, bytes);
        REQUIRE(bytes == std::array<unsigned char, 4>{3 * rounds, 0, 0, rounds});
        REQUIRE(undone == 0);
    }
}
