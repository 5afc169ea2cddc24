// CHECKr3: what it decides, what that saves, and the proof that it was right.

#include "callsim/testing/catch.hpp"
#include "callsim/testing_runs/runs.hpp"

#include <nlohmann/json.hpp>

namespace callsim::testing {
namespace {

/// Unoptimised, so that each variable named is an access to its frame.
Program for_s360(const std::string& source, Assignments settings = {}) {
    settings.emplace_back("compiler.optimize=0");
    return prepare_program({.path = "t.pas", .machine = "s360", .assignments = settings},
                           [&](const auto& /*path*/) { return source; });
}

nlohmann::ordered_json counters_of(const Program& program) {
    Run run{program};
    run.simulation().measure_calls();
    REQUIRE(run.until().stop().reason == Stop::Reason::exit);
    return run.results()["counters"];
}

/// The accesses are to the blocks (1,0), (0,0), (0,0), (1,0), (0,0) and (1,1).
const std::string six_accesses = "var g: integer;\n"
                                 "procedure p; var v: integer; a: array [0..2000] of integer;\n"
                                 "begin v := 1; g := 2; g := 3; v := 4; g := 5; a[2000] := 6 end;\n"
                                 "begin p end.";

TEST_CASE("CHECKr3 emits nothing, a load or a call of CHECKBP, and each is counted") {
    const Program program = for_s360(six_accesses);
    for (const char* decision : {"X=(1,0) Y=(1,0) Z=(1,0); (1,0) needs nothing",
                                 "X=(1,0) Y=(1,0) Z=(1,0); (0,0) needs CHECKBP",
                                 "X=(0,0) Y=(1,0) Z=(0,0); (0,0) needs nothing",
                                 "X=(0,0) Y=(1,0) Z=(0,0); (1,0) needs r3 = SP",
                                 "X=(1,0) Y=(1,0) Z=(0,0); (0,0) needs r3 = BP",
                                 "X=(0,0) Y=(1,0) Z=(0,0); (1,1) needs CHECKBP"}) {
        CHECK_THAT(program.listing, Catch::Contains(decision));
    }
    const auto counters = counters_of(program);
    for (const std::string outcome : {"nothing", "load", "checkbp"}) {
        CHECK(counters["compiler.checkr3." + outcome] == 2);
    }
    CHECK(counters_of(for_s360(six_accesses,
                               {"compiler.base_tracking=false"}))["compiler.checkr3.checkbp"] == 6);
}

TEST_CASE("a base is kept round a loop and over a join where all paths agree, and only there") {
    const auto lookups = [](const std::string& statement) {
        return counters_of(for_s360("var g: integer; procedure q; begin end;\n"
                                    "procedure p; var a: array [0..2000] of integer;\n"
                                    "begin g := 0; repeat g := g + 1; " +
                                        statement +
                                        " until g = 10 end;\n"
                                        "begin p end.",
                                    {"compiler.check_tracking=true"}))["compiler.checkr3.checkbp"];
    };
    CHECK(lookups("if odd(g) then g := g") == 1);
    CHECK(lookups("if g = 99 then a[2000] := 0") == 1 + 10);
    CHECK(lookups("q") == 1 + 10);
}

TEST_CASE("the checking mode catches a base that is not what the compiler believes") {
    Run run{for_s360(six_accesses, {"compiler.check_tracking=true"})};
    const Address cell = run.label(GENERATE("SP", "BP"));
    Processor& cpu = run.simulation().processor();
    cpu.retired.listen([&](const Retirement& done) {
        if (done.text.starts_with("LA 15,3")) {
            run.simulation().board().poke(cell + 3, std::array<unsigned char, 1>{1});
        }
    });
    CHECK_THAT(run.until().stop().message, Catch::Contains("what the compiler believed"));
}

} // namespace
} // namespace callsim::testing
