#include "callsim/observe/signal_names.hpp"
#include "callsim/run/recordings.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"
#include "callsim/testing_runs/runs.hpp"
#include "callsim/testing_runs/wave_file.hpp"

#include <fmt/format.h>

#include <regex>

using namespace callsim;

namespace {

constexpr std::uint64_t vm1_period = 333'333;
using Changes = std::map<Cycles, std::string>;

testing::Waves record(const Program& program, const std::string& name,
                      RecordingRequest request = {}) {
    const testing::ScratchFolder folder;
    request.wave = folder / name;
    testing::Run run{program};
    Recordings recordings{run.simulation(), request};
    recordings.finish(run.until().stop());
    return testing::read_waves(request.wave);
}

Program mark_jmp(const testing::Assignments& settings = {}) {
    return testing::firmware("programs/pdp11/timed/mark-jmp.mac", settings);
}

/// A signal's changes by cycle, from one cycle up to another.
Changes changes_of(const testing::Waves& waves, const std::string& name, Cycles from = 0,
                   Cycles to = never) {
    Changes changes;
    for (const auto& [time, value] : waves.at("pdp11." + name)) {
        if (time / vm1_period >= from && time / vm1_period < to) {
            changes[time / vm1_period] = value;
        }
    }
    return changes;
}

std::string bits(unsigned value) {
    return fmt::format("{:b}", value);
}

} // namespace

TEST_CASE("SP, PC and R5 change on separate cycles of MARK") {
    const testing::Waves waves = record(mark_jmp(), GENERATE("run.fst", "run.vcd"));
    REQUIRE(changes_of(waves, "cpu.sequencer.instruction", 245) == Changes{{249, "MARK 3"}});
    CHECK(changes_of(waves, "cpu.registers.sp", 249) ==
          Changes{{253, bits(0776)}, {259, bits(01000)}});
    CHECK(changes_of(waves, "cpu.registers.pc", 249) ==
          Changes{{256, bits(01036)}, {267, bits(01040)}});
    CHECK(changes_of(waves, "cpu.registers.r5", 249) == Changes{{264, bits(055555)}});
    CHECK(changes_of(waves, "cpu.sequencer.micro_step", 252, 256) ==
          Changes{{252, "sp <- pc + 2n"}, {255, "pc <- r5"}});
    CHECK(changes_of(waves, "cpu.sequencer.micro_address", 249).size() == 6);
    CHECK(changes_of(waves, "cpu.bus.sync", 245, 269) ==
          Changes{{245, "1"}, {249, "0"}, {261, "1"}, {265, "0"}});
    CHECK(changes_of(waves, "procedure", 1, 269) == Changes{{209, "PROC"}});
}

TEST_CASE("the clock rises at the start of each cycle and falls in its middle") {
    const auto clock = record(mark_jmp(), "run.fst").at("pdp11.clk");
    CHECK(clock.at(100 * vm1_period) == "1");
    CHECK(clock.at(100 * vm1_period + vm1_period / 2) == "0");
}

TEST_CASE("FST and VCD hold the same waves, with or without run-ahead") {
    const std::string path = "programs/pdp11/coroutines.mac";
    const testing::Waves waves = record(testing::firmware(path), "run.fst");
    CHECK((waves == record(testing::firmware(path), "run.vcd")));
    CHECK((waves == record(testing::firmware(path, {"sim.run_ahead=false"}), "run.fst")));
}

TEST_CASE("waves can be limited to a range of cycles or to a procedure") {
    const std::string unknown(16, 'x');
    const testing::Waves range =
        record(mark_jmp(), GENERATE("run.fst", "run.vcd"), {.wave_window = {250, 260}});
    CHECK(changes_of(range, "cpu.registers.r5", 1) == Changes{{250, bits(01036)}, {260, unknown}});

    const testing::Waves inside = record(mark_jmp(), "run.vcd", {.wave_procedure = "proc"});
    CHECK(changes_of(inside, "cpu.registers.r5") ==
          Changes{{209, bits(01036)}, {264, bits(055555)}, {269, unknown}});
}

TEST_CASE("a range that the run never reaches still leaves a whole file") {
    CHECK(record(mark_jmp(), GENERATE("run.fst", "run.vcd"), {.wave_window = {5000, 6000}})
              .contains("pdp11.clk"));
}

TEST_CASE("a probe that is set in the past is an error") {
    const testing::ScratchFolder folder;
    testing::Run run{mark_jmp()};
    OutputFile file{folder / "run.fst"};
    WaveRecorder recorder{file, run.simulation().board(), Timebase{1000}, {}};
    run.simulation().board().call_depth.set(10, 1);
    CHECK_THROWS_AS(run.simulation().board().call_depth.set(9, 2), std::logic_error);
}

TEST_CASE("the save file names only signals that exist, and never replaces the user's own") {
    const testing::ScratchFolder folder;
    const auto record_here = [&folder] {
        testing::Run run{mark_jmp()};
        Recordings recordings{run.simulation(), {.wave = folder / "run.fst"}};
        recordings.finish(run.until().stop());
        return read_file(folder / "run.gtkw");
    };
    const std::string written = record_here();
    for (const std::string_view probe : find_machine("pdp11").first_view) {
        CHECK_THAT(written, Catch::Contains(fmt::format("\npdp11.{}", probe)));
    }
    folder.write("run.gtkw", "[*] my own view\n");
    CHECK(record_here() == "[*] my own view\n");
}

TEST_CASE("the waves hold the RTL's inner signals, which agree with its ports") {
    const testing::Waves waves =
        record(testing::firmware("programs/samson/abc.sam", {"regstack.impl=rtl"}), "run.fst");
    const auto signal = [&waves](const std::string& name) {
        const auto found = std::ranges::find_if(waves, [&name](const auto& wave) {
            return wave.first.find(".int.") != std::string::npos &&
                   wave.first.ends_with("." + name);
        });
        REQUIRE(found != waves.end());
        return found->second;
    };
    CHECK(signal("resident_q").size() > 5);
    CHECK(signal("resident_q") == signal("port_resident_o"));
    CHECK(signal("stored_q") == signal("port_stored_o"));
    CHECK(signal("engine_background_q").size() == 1);
    CHECK(signal("file_q_1").size() > 1);
    CHECK(signal("file_q_1") != signal("file_q_15"));
}

TEST_CASE("the RTL's ports are as wide in the waves as in its source") {
    testing::Run run{testing::firmware("programs/samson/abc.sam", {"regstack.impl=rtl"})};
    const std::map<std::string, unsigned> parameters = {{"Width-1", 64}, {"IndexBits-1", 32}};
    const std::string source = read_file(testing::source_file("rtl/regstack.sv"));
    const std::regex port{R"((?:in|out)put +logic +(?:\[ *(\S+):0\] +)?(\w+_n?[io])\b)"};
    unsigned ports = 0;
    for (std::sregex_iterator each{source.begin(), source.end(), port}, end; each != end; ++each) {
        const std::string high = each->length(1) != 0 ? each->str(1) : "0";
        const std::string name = each->str(2);
        if (name != "clk_i") {
            CAPTURE(name);
            CHECK(pick_signals(run.simulation().board(), {"real.*.port_" + name}).at(0).width ==
                  (parameters.contains(high) ? parameters.at(high) : std::stoul(high) + 1));
            ++ports;
        }
    }
    CHECK(ports == 33);
}
