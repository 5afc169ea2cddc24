// Whole programs: the supervisor's services, faults, causes and waves.

#include "callsim/run/recordings.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"
#include "callsim/testing_runs/runs.hpp"

#include <nlohmann/json.hpp>

namespace callsim::s360 {
namespace {

using Catch::Contains;
using testing::Run;

/// The statements, one between each two bars, start on line 3.
Program program_of(std::string statements) {
    std::ranges::replace(statements, '|', '\n');
    return testing::program_from("t.bal", "P CSECT\n USING P,15\n" + statements + "\n END\n");
}

TEST_CASE("a program starts as under OS/360, and ends through r14") {
    Run run{program_of(" STM 14,12,12(13)| LR 2,15| LA 15,4| BR 14")};
    CHECK(run.until().stop().reason == Stop::Reason::exit);
    CHECK(run.stop().code == 4);
    CHECK(run.reg("r2") == run.label("P"));
}

TEST_CASE("the teaching instructions read, convert and print") {
    Run run{program_of("L XREAD C,20| BNZ E| XDECI 2,C| XDECI 3,0(1)| AR 2,3| XDECO 2,C|"
                       " XPRNT C,12| B L|E WTO 'done'| BR 14|C DS CL21"),
            "12 -50\r\n\t+7 8"};
    CHECK(run.until().output() == "         -38\n          15\ndone\n");
}

TEST_CASE("an interruption with no handler shows its name, the PSW, the registers and the line") {
    Run run{program_of(" LA 3,X'ABC'| SR 2,2| DR 2,2")};
    CHECK_THAT(describe_stop(run.simulation(), run.until().stop()),
               Contains("fixed-point-divide exception") && Contains("PSW     00000009 4000") &&
                   Contains("00000ABC") && Contains("DR 2,2") && Contains("t.bal:5"));
}

TEST_CASE("what the machine lacks is named") {
    const auto [statements, message] = GENERATE(table<std::string, std::string>({
        {" DC X'3802'", "floating point"},
        {" SVC 19", "SVC 19 has no handler"},
        {" L 1,P+2", "word boundary"},
        {" ABEND 12", "U0012"},
        {" GETMAIN R,LV=16000000", "memory.size"},
    }));
    Run run{program_of(statements)};
    CHECK(run.until().stop().reason == Stop::Reason::fault);
    CHECK_THAT(run.stop().message, Contains(message));
}

TEST_CASE("saving registers and loading bases are causes of their own") {
    // The last instruction starts no fetch, so one that is not measured ends the run.
    Run run{program_of(" SAVE (14,12)| LR 12,15| USING P,12| DROP 15| L 4,=A(P)| L 5,0(,4)|"
                       " L 6,=A(P)| LM 14,12,12(13)| BR 14")};
    const auto causes = run.until().results()["causes"];
    CHECK(causes["save"] == 66);
    CHECK(causes["restore"] == 66);
    CHECK(causes["base_load"] == 6 + 8); // LR 12 and L 4; r5 and r6 never serve as bases
}

TEST_CASE("USING before its BALR warns, and puts every address out by 2") {
    const Program wrong = testing::firmware("programs/s360/base-wrong-order.bal");
    REQUIRE(wrong.warnings.size() == 1);
    CHECK_THAT(wrong.warnings[0], Contains("wrong by 2"));
    CHECK_THAT(Run{wrong}.until().output(), Catch::StartsWith("23456789\n"));
    CHECK(testing::firmware("programs/s360/base-from-balr.bal").warnings.empty());
}

TEST_CASE("BAL and its return are a call in the profile") {
    Run run{testing::firmware("programs/s360/display.bal")};
    const auto results = run.until().results();
    std::map<std::string, unsigned> calls;
    for (const auto& procedure : results["procedures"]) {
        calls[procedure["name"]] = procedure["calls"];
    }
    CHECK(calls["INNER"] == 4);
    CHECK(calls["CHECKBP"] == 3 + 3 * 4);
}

} // namespace
} // namespace callsim::s360
