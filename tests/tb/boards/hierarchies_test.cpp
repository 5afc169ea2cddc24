#include "callsim/regress/manifest.hpp"
#include "callsim/run/configuration.hpp"
#include "callsim/run/recordings.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"
#include "callsim/testing_runs/runs.hpp"
#include "callsim/testing_runs/wave_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <random>

using namespace callsim;
using namespace callsim::testing;

namespace {

/// Longer runs go through each memory system once, and not cycle by cycle as well.
constexpr Cycles short_run = 300'000;

struct Ending {
    std::string output;
    nlohmann::ordered_json results;

    bool operator==(const Ending&) const = default;
};

Ending ending_of(Program program, const regress::Entry& entry, const Assignments& settings) {
    apply_assignments(program.settings, settings);
    ScriptedTerminal terminal{entry.input};
    Simulation simulation{program, terminal};
    const Stop stop = simulation.run(entry.max_cycles);
    nlohmann::ordered_json results = statistics_of(simulation, stop);
    results.erase("host");
    results.erase("settings");
    return {terminal.output(), results};
}

/// Every entry of our manifest that ends by itself on the machine's own board.
std::vector<regress::Entry> finite_firmware() {
    std::vector<regress::Entry> entries =
        regress::read_manifest(source_file("firmware/regress.toml"));
    std::erase_if(entries, [](const regress::Entry& entry) {
        return entry.status == cycle_limit || !entry.program.board.empty();
    });
    return entries;
}

void check_prints_the_same(const Program& program, const regress::Entry& entry, const Ending& plain,
                           Assignments settings) {
    const bool is_short = plain.results["cycles"] < short_run;
    settings.emplace_back(is_short ? "bus.check=true" : "bus.check=false");
    INFO(entry.name << " with " << fmt::to_string(fmt::join(settings, " ")));
    const Ending ending = ending_of(program, entry, settings);
    CHECK(ending.output == plain.output);
    CHECK(ending.results["exit_status"] == plain.results["exit_status"]);
    if (!is_short) {
        return;
    }
    settings.emplace_back("sim.run_ahead=false");
    CHECK(
        nlohmann::json::diff(ending_of(program, entry, settings).results, ending.results).dump() ==
        "[]");
    if (plain.results["machine"] == "samson" && entry.program.assignments.empty()) {
        settings.back() = "regstack.impl=both";
        CHECK(nlohmann::json::diff(ending_of(program, entry, settings).results, ending.results)
                  .dump() == "[]");
    }
}

Assignments random_hierarchy(std::mt19937& random) {
    Assignments settings;
    const auto pick = [&](const std::string& name, const std::vector<std::string>& values) {
        settings.push_back(name + "=" + values[random() % values.size()]);
    };
    pick("memory.wait_states", {"0", "1", "3"});
    pick("memory.model", {"sram", "dram"});
    pick("dram.rows", {"open", "closed"});
    pick("cache.size", {"0", "64", "256", "4096"});
    if (settings.back() != "cache.size=0") {
        pick("cache.line", {"4", "16", "32"});
        pick("cache.ways", {"1", "2"});
        pick("cache.split", {"false", "true"});
        pick("cache.write", {"back", "through"});
        pick("cache.replacement", {"lru", "fifo", "random"});
        pick("cache.hit_cycles", {"0", "1"});
        pick("cache.write_buffer", {"0", "1", "4"});
        pick("cache.l2.size", {"0", "1024"});
        pick("cache.l2.write", {"back", "through"});
    }
    pick("bus.width", {"1", "2", "8"});
    pick("bus.bursts", {"false", "true"});
    pick("bus.arbitration", {"fixed", "round_robin"});
    pick("dma.period", {"0", "37", "200"});
    pick("dma.priority", {"high", "low"});
    return settings;
}

Cycles cycles_of(const std::string& example, const Assignments& settings) {
    return Run{firmware(example, settings)}.until().cycles();
}

} // namespace

TEST_CASE("all firmware prints the same on every preset that fits its machine") {
    for (const regress::Entry& entry : finite_firmware()) {
        const Program program = prepare_program(entry.program);
        const Ending plain = ending_of(program, entry, {});
        for (const std::string& preset : board_presets()) {
            ProgramRequest request = entry.program;
            request.board = preset;
            const Configuration configuration{request};
            if (!configuration.machine().empty() &&
                configuration.machine() != program.machine->name) {
                continue;
            }
            INFO(preset);
            if (preset == program.machine->name) {
                CHECK(to_json(configuration.settings_for(*program.machine)) ==
                      to_json(program.settings));
            } else { // compiled code depends on the size of memory
                check_prints_the_same(prepare_program(request), entry, plain, {});
            }
        }
    }
}

TEST_CASE("all firmware prints the same under random hierarchies") {
    std::mt19937 random{1};
    for (const regress::Entry& entry : finite_firmware()) {
        const Program program = prepare_program(entry.program);
        const Ending plain = ending_of(program, entry, {});
        INFO(entry.name);
        CHECK(ending_of(program, entry, {"sim.dmi=false"}) == plain);
        for (int round = 0; round < (plain.results["cycles"] < short_run / 10 ? 3 : 1); ++round) {
            check_prints_the_same(program, entry, plain, random_hierarchy(random));
        }
    }
}

TEST_CASE("every machine's statistics are the same whether or not its hits take the socket") {
    std::mt19937 random{2};
    for (const char* machine : {"pdp11", "samson", "s360", "i8086", "x86-32", "x86-64"}) {
        const Program program =
            prepare_program({source_file("firmware/programs/pascal/lisp.pas"), machine});
        regress::Entry entry;
        entry.max_cycles = 100'000;
        for (int round = 0; round < 4; ++round) {
            Assignments settings = random_hierarchy(random);
            settings.insert(settings.end(), {"dma.period=0", "cache.size=1024"});
            INFO(machine << " with " << fmt::to_string(fmt::join(settings, " ")));
            const Ending direct = ending_of(program, entry, settings);
            settings.emplace_back("sim.dmi=false");
            CHECK(ending_of(program, entry, settings) == direct);
        }
    }
}

TEST_CASE("every machine has a preset of its name") {
    for (const Machine& machine : machines()) {
        CHECK_THAT(board_presets(), Catch::VectorContains(std::string{machine.name}));
    }
}

TEST_CASE("MARK on the stack costs a split cache two lines a call, and JSR costs it nothing") {
    // What a further call adds, once the caches are warm.
    const auto cycles_a_call = [](const std::string& call, const std::string& split) {
        const auto cycles_for = [&](int calls) {
            const std::string source =
                fmt::format(".=1000\nMOV #1000,SP\nMOV #{},R1\n1$: {}\nSOB R1,1$\nHALT\n"
                            "MARKED: JMP (SP)\nPLAIN: RTS PC\n",
                            calls, call);
            return Run{
                program_from("loop.mac", source,
                             {"cache.size=1024", "memory.wait_states=4", "cache.split=" + split})}
                .until()
                .cycles();
        };
        return cycles_for(4) - cycles_for(3);
    };
    const std::string mark = "MOV R5,-(SP)\nMOV R1,-(SP)\nMOV #MARK+1,R5\nJSR R5,MARKED";
    const std::string jsr = "MOV R1,-(SP)\nJSR PC,PLAIN\nTST (SP)+";
    constexpr Cycles line = 1 + 4 + 7; // a burst of eight words
    CHECK(cycles_a_call(mark, "true") == cycles_a_call(mark, "false") + 2 * line);
    CHECK(cycles_a_call(jsr, "true") == cycles_a_call(jsr, "false"));
}

TEST_CASE("a scratchpad takes the wait states off the stack or the spill area") {
    const auto spill_cycles = [](const Assignments& settings) {
        return Run{firmware("programs/samson/abc.sam", settings)}.until().results()["causes"]
                                                                                   ["spill"];
    };
    CHECK(spill_cycles({"memory.wait_states=5", "scratchpad.holds=spill"}) == spill_cycles({}));
    CHECK(spill_cycles({"memory.wait_states=5", "scratchpad.holds=stack"}) > spill_cycles({}));
    const std::string jsr = "programs/pdp11/timed/jsr.mac";
    CHECK(cycles_of(jsr, {"memory.wait_states=5", "scratchpad.holds=stack"}) <
          cycles_of(jsr, {"memory.wait_states=5"}));
}

TEST_CASE("cycles that DMA steals are a cause of their own") {
    for (const std::string name : {"programs/pdp11/recursion.mac", "programs/samson/fib.sam"}) {
        CHECK(Run{firmware(name)}.until().results()["causes"]["bus_wait"] == 0);
        CHECK(Run{firmware(name, {"dma.period=5"})}.until().results()["causes"]["bus_wait"] > 0);
    }
}

TEST_CASE("cache, DRAM and arbiter state show in the waves") {
    const ScratchFolder folder;
    Run run{firmware("programs/pdp11/recursion.mac", {"cache.size=64", "memory.model=dram",
                                                      "dma.period=50", "cache.write_buffer=1"})};
    Recordings recordings{run.simulation(), {.wave = folder / "run.fst"}};
    recordings.finish(run.until().stop());
    const Waves waves = read_waves(folder / "run.fst");
    const auto shows = [&](const std::string& name, const std::string& value) {
        return std::ranges::any_of(waves.at("pdp11.memory." + name),
                                   [&](const auto& change) { return change.second == value; });
    };
    CHECK(shows("l1.event", "hit"));
    CHECK(shows("l1.event", "write back"));
    CHECK(shows("dram.command", "activate"));
    CHECK(shows("bus.owner", "dma"));
    CHECK(shows("bus.cpu.asking", "1"));
    CHECK(shows("write_buffer.entries", "1"));
}
