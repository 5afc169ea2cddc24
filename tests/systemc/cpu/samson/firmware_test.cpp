#include "callsim/boards/samson/board.hpp"
#include "callsim/cosim/lockstep.hpp"
#include "callsim/regstack/settings.hpp"
#include "callsim/testing/environment.hpp"

#include "guest.hpp"

using namespace callsim;
using testing::Assignments;
using testing::Guest;

namespace {

std::vector<std::string> all_programs() {
    std::vector<std::string> names;
    for (const auto& file :
         std::filesystem::directory_iterator{testing::source_file("firmware/programs/samson")}) {
        names.push_back(file.path().filename());
    }
    return names;
}

struct Record {
    std::string output;
    std::string bus_trace;
    std::string results;
};

Record record_of(const std::string& name, Assignments settings, const Assignments& more = {}) {
    settings.insert(settings.end(), more.begin(), more.end());
    const bool is_long = name == "benchmark.sam" || name == "deep.sam";
    Guest guest{testing::firmware("programs/samson/" + name, settings, "samson"),
                is_long ? 20'011U : 2'000'000U};
    CHECK_THAT(guest.ending(), Catch::StartsWith(is_long ? "reached" : "halted"));
    return {guest.output(), guest.bus_trace(), guest.results().dump(1)};
}

void check_same(const Record& record, const Record& expected) {
    CHECK(record.output == expected.output);
    CHECK(record.results == expected.results);
    CHECK((record.bus_trace == expected.bus_trace));
}

} // namespace

TEST_CASE("all firmware has the same cycles, bus trace and output with model, rtl and both") {
    const Assignments settings = GENERATE(values<Assignments>({
        {"memory.wait_states=0"},
        {"memory.wait_states=1", "regstack.policy=background", "regstack.skip_unchanged=true"},
        {"memory.wait_states=3", "regstack.policy=block", "regstack.address.registers=8"},
        {"memory.wait_states=0", "regstack.design=pipelined"},
        {"memory.wait_states=1", "regstack.design=pipelined", "regstack.policy=background"},
    }));
    for (const std::string& name : all_programs()) {
        CAPTURE(name, settings);
        const Record model = record_of(name, settings);
        check_same(record_of(name, settings, {"regstack.impl=rtl"}), model);
        check_same(record_of(name, settings, {"regstack.impl=both"}), model);
    }
}

TEST_CASE("a run that stops within a step shows the same registers with the model and the RTL") {
    // A slow fetch holds a step up between its command and its clock edge.
    const Assignments settings = {GENERATE("regstack.design=plain", "regstack.design=pipelined"),
                                  "memory.wait_states=7",
                                  "cache.size=8",
                                  "cache.line=1",
                                  "cache.ways=1",
                                  "cache.split=true",
                                  "cache.l2.size=4",
                                  "cache.l2.line=1",
                                  "cache.write_buffer=16",
                                  "bus.arbitration=round_robin",
                                  "regstack.skip_unchanged=true",
                                  "regstack.word_cycles=9"};
    Assignments with_rtl = settings;
    with_rtl.emplace_back("regstack.impl=rtl");
    const auto registers = [](const Assignments& given) {
        testing::Run run{testing::firmware("programs/pascal/evaluator.pas", given, "samson")};
        std::vector<std::uint64_t> values;
        for (Cycles stop = 280'000; stop <= 300'000; stop += 5) {
            run.until(stop);
            for (const char* name : {"z0", "a0", "z_live", "a_live"}) {
                values.push_back(run.simulation().board().read_register(name));
            }
        }
        return values;
    };
    CHECK((registers(settings) == registers(with_rtl)));
}

TEST_CASE("all firmware prints the same under any memory, and needs neither run-ahead nor DMI") {
    const Assignments settings = GENERATE(values<Assignments>({
        {"regstack.policy=restore", "regstack.int.registers=9", "memory.wait_states=2"},
        {"regstack.policy=background", "memory.model=dram", "cache.size=256", "dma.period=13"},
    }));
    for (const std::string& name : all_programs()) {
        CAPTURE(name, settings);
        const Record quick = record_of(name, settings);
        CHECK(quick.output == record_of(name, {}).output);
        check_same(record_of(name, settings, {"sim.run_ahead=false", "sim.dmi=false"}), quick);
    }
}

TEST_CASE(
    "a difference from the RTL names the cycle, the signal, both values and the instruction") {
    Program program = testing::firmware("programs/samson/abc.sam");
    Machine machine = *program.machine;
    machine.make_board = [](const Settings& settings,
                            Terminal& terminal) -> std::unique_ptr<Board> {
        regstack::Plan plan = regstack::plan_from(settings);
        plan.make_unit = [](const regstack::Config& config) {
            regstack::Config other = config;
            other.policy = "block";
            return std::make_unique<cosim::Lockstep>("both", config, other);
        };
        return std::make_unique<samson::SamsonBoard>("samson", settings, terminal, plan);
    };
    program.machine = &machine;
    Guest guest{program};
    CHECK(exit_status_of(guest.stop()) == disagreement);
    CHECK_THAT(guest.ending(),
               Catch::StartsWith("model and RTL differ in cycle ") &&
                   Catch::Contains("int.ready_o is 0x1 in the model and 0x0 in the RTL\n  in b,") &&
                   Catch::Contains(": CALL 0x"));
}
