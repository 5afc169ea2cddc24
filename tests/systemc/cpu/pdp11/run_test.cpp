#include "callsim/run/statistics.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing_runs/runs.hpp"

#include "random_programs.hpp"

#include <nlohmann/json.hpp>

#include <random>

using namespace callsim;
using Catch::Contains;
using testing::Run;

namespace {

/// Echoes its input by interrupts while the clock ticks, now working and now waiting.
const std::string interrupt_storm = R"(
        .=60
        .WORD   KEY,200,SENT,200
        .=100
        .WORD   TICK,200
        .=1000
START:  MOV     #START,SP
        MOV     #100,@#177546
        MOV     #100,@#177560
        MOV     #100,@#177564
        MTPS    #0
LOOP:   INC     R0
        MOVB    R0,R1
        ADD     R1,SUM
        BIT     #3,R0
        BNE     LOOP
        WAIT
        CMP     R3,#40.
        BLT     LOOP
        HALT
KEY:    MOVB    @#177562,@#177566
        RTI
SENT:   ADD     (SP),R4
        RTI
TICK:   INC     R3
        ADD     (SP),R2
        RTI
SUM:    0
        .END    START
)";

Program storm(unsigned seed, bool run_ahead) {
    std::mt19937 random{seed};
    const auto setting = [&random](const std::string& name, unsigned least, unsigned span) {
        return name + "=" + std::to_string(least + random() % span);
    };
    return testing::program_from(
        "storm.mac", interrupt_storm,
        {setting("memory.wait_states", 0, 4), setting("line_clock.period", 400, 300),
         setting("console.input_interval", 1, 700), setting("console.output_interval", 1, 300),
         run_ahead ? "sim.run_ahead=true" : "sim.run_ahead=false"});
}

std::string everything_of(const Run& run) {
    return run.results().dump(1) + run.output() + run.bus_trace();
}

Cycles sum_of(const nlohmann::ordered_json& items, const std::string& field = "") {
    Cycles sum = 0;
    for (const auto& item : items) {
        sum += (field.empty() ? item : item[field]).get<Cycles>();
    }
    return sum;
}

std::string fault_of(const std::string& source, Cycles limit = 10'000) {
    Run run{testing::program_from("bad.mac", source)};
    REQUIRE(run.until(limit).stop().reason == Stop::Reason::fault);
    return describe_stop(run.simulation(), run.stop());
}

} // namespace

TEST_CASE("with three arguments a call takes 269 and 295 clocks through MARK, and 220 without") {
    CHECK(Run{testing::firmware("programs/pdp11/timed/mark-jmp.mac")}.until().cycles() == 269);
    CHECK(Run{testing::firmware("programs/pdp11/timed/mark-rts.mac")}.until().cycles() == 295);
    CHECK(Run{testing::firmware("programs/pdp11/timed/jsr.mac")}.until().cycles() == 220);
}

TEST_CASE("MARK is fetched from the stack, and that shows on the bus") {
    Run run{testing::firmware("programs/pdp11/timed/mark-jmp.mac")};
    CHECK_THAT(run.until().bus_trace(),
               Contains("\n245,4,cpu,fetch,502,2,3331\n261,4,cpu,read,510,2,23405\n"));
}

TEST_CASE("a read-modify-write is a read row and a write row that ends with the whole cycle") {
    Run run{testing::program_from("inc.mac", "INCB (R0)")};
    CHECK_THAT(run.until().bus_trace(), Contains("10,4,cpu,read,0,2,0\n14,5,cpu,write,0,1,1\n"));
}

TEST_CASE("results are the same without run-ahead, interrupts included") {
    const unsigned seed = GENERATE(range(0U, 30U));
    const auto outcome = [seed](bool run_ahead) {
        Run run{storm(seed, run_ahead), "typed"};
        REQUIRE(run.until().stop().reason == Stop::Reason::halt);
        REQUIRE(run.output() == "typed");
        return everything_of(run);
    };
    CHECK(outcome(true) == outcome(false));
}

TEST_CASE("random programs take the same cycles without run-ahead") {
    const std::string source = pdp11::random_program(GENERATE(range(0U, 5U)));
    const std::string ahead = everything_of(Run{testing::program_from("a.mac", source)}.until());
    CHECK(ahead ==
          everything_of(
              Run{testing::program_from("a.mac", source, {"sim.run_ahead=false"})}.until()));
}

TEST_CASE("a run stops at any cycle with every cycle charged, and resumes as if it had not") {
    const std::string undisturbed = everything_of(Run{storm(1, true), "typed"}.until());
    const auto stops_of = [&undisturbed](bool run_ahead) {
        Run run{storm(1, run_ahead), "typed"};
        std::string stops;
        for (Cycles limit = 0; limit < 1500; ++limit) {
            const auto results = run.until(limit).results();
            REQUIRE(results["cycles"] == limit);
            REQUIRE(sum_of(results["causes"]) == limit);
            REQUIRE(sum_of(results["procedures"], "own_cycles") == limit);
            stops += results.dump();
        }
        CHECK(everything_of(run.until()) == undisturbed);
        return stops;
    };
    CHECK(stops_of(true) == stops_of(false));
}

TEST_CASE("a limit that a program stays under does not stop it") {
    const auto* source = GENERATE("MOV #1,R0", "MOVB R0,R1", "BR .+2", "MTPS R0");
    const Program program = testing::program_from("short.mac", source);
    const Cycles cycles = Run{program}.until().cycles();
    for (Cycles limit = 0; limit < cycles + 10; ++limit) {
        Run run{program};
        CHECK(run.until(limit).stop().reason ==
              (limit > cycles ? Stop::Reason::halt : Stop::Reason::limit));
        CHECK(run.cycles() == std::min(limit, cycles));
    }
}

TEST_CASE("wait states are a cause of their own") {
    const auto causes_with = [](const std::string& waits) {
        return Run{
            testing::firmware("programs/pdp11/timed/jsr.mac", {"memory.wait_states=" + waits})}
            .until()
            .results()["causes"];
    };
    CHECK(causes_with("0")["wait_states"] == 0);
    CHECK(causes_with("10")["wait_states"] > 150);
    CHECK(causes_with("10")["linkage"] == causes_with("0")["linkage"]);
}

TEST_CASE("a trap with no handler is a fault that names the PC, the instruction and the line") {
    CHECK(fault_of("MOV #1000,SP\n\nTST @#170000") ==
          "fault: bus timeout: nothing answers the access at 170000, and vector 4 has no handler\n"
          "  in 001000, at PC 001004: TST @#170000  (bad.mac:3)");
    CHECK_THAT(fault_of("MOV #1000,SP\n.WORD 70001"),
               Contains("does not have this instruction") && Contains("bad.mac:2"));
    CHECK_THAT(fault_of("MOV #1000,SP\nJMP @#170000"),
               Contains("fetch at 170000") && Contains("JMP @#170000"));
    CHECK_THAT(fault_of("MOV #1000,SP\nEMT 1"), Contains("vector 30 has no handler"));
}

TEST_CASE("a trap with no stack is a fault that names what caused the trap") {
    CHECK_THAT(fault_of(".WORD 7"),
               Contains("does not have this instruction") && Contains("is SP set?"));
    CHECK_THAT(fault_of("JSR PC,."), Contains("access at 177776") && Contains("JSR PC,1000"));
}

TEST_CASE("a WAIT that nothing will end is a fault, unless there is a limit to reach") {
    CHECK_THAT(fault_of("WAIT", never),
               Contains("nothing will raise") && Contains("WAIT  (bad.mac:1)"));
    Run run{testing::program_from("wait.mac", "WAIT")};
    CHECK(run.until(1'000'000).results()["causes"]["idle"] == 1'000'000 - 5);
}

TEST_CASE("in console mode HALT saves its state and traps through 160002") {
    Run run{testing::program_from("halt.mac",
                                  ".=160002\n.WORD 2000,340\n.=2000\nBR .\n.=1000\nSEC\nHALT",
                                  {"cpu.console_mode=true", "memory.size=65536"})};
    CHECK(run.until(500).stop().pc == 02000);
    CHECK(run.word(0177674) == 01004);
    CHECK(run.word(0177676) == 0345);
}

TEST_CASE("random words as code never harm the host") {
    std::mt19937 random{GENERATE(range(0U, 20U))};
    Program program = testing::program_from("noise.mac", "NOP",
                                            {"cpu.console_mode=true", "memory.size=0o177000"});
    program.image.segments = {{0, std::vector<std::uint8_t>(0177000)}};
    std::ranges::generate(program.image.segments[0].bytes, [&random] { return random(); });
    Run run{program};
    const auto results = run.until(50'000).results();
    CHECK(sum_of(results["causes"]) == results["cycles"]);
    CHECK(sum_of(results["procedures"], "own_cycles") == results["cycles"]);
}
