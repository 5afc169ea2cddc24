#include "command.hpp"

#include <nlohmann/json.hpp>

#include <utility>

namespace callsim::testing {
namespace {

TEST_CASE("compare has a row for each machine and convention, with the figures of its own run") {
    const ScratchFolder folder;
    const std::string program = example("pascal/fib.pas");
    const Outcome outcome = run_callsim({"compare", program, "--stats", folder / "all.json"});
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.out, Catch::Contains("not the same length") && Catch::Contains("All 14"));
    const auto all = json_in(folder / "all.json");
    for (const auto& row : all["rows"]) {
        INFO(row.dump());
        run_callsim({"run", program, "--machine", row["machine"], "--stats", folder / "one.json",
                     "--set", "compiler.convention=" + row["convention"].get<std::string>()});
        CHECK(json_in(folder / "one.json")["cycles"] == row["cycles"]);
        CHECK(row["calls"] == 2 * 4181 - 1); // fib(18) is called 2 fib(19) - 1 times
        CHECK(row["peak_stack"] >= 18 * 8);
        CHECK(row["peak_stack"] <= 18 * 100);
    }
}

TEST_CASE("the phases of a call are those of its instructions") {
    const ScratchFolder folder;
    const auto program =
        folder.write("a.pas", "procedure p(a: integer); begin end; begin p(1); p(2) end.");
    run_callsim({"run", program, "--machine", "x86-32", "--set", "compiler.checks=false", "--stats",
                 folder / "s.json"});
    const auto phases = json_in(folder / "s.json")["call_costs"]["phases"];
    CHECK(phases["arguments"] == 2 * 1 + 1);     // PUSH, and its wait for the ADD to ESP
    CHECK(phases["linkage"] == 2 * (3 + 5 + 1)); // CALL, RET and ADD
    CHECK(phases["frame"] == 2 * 3);             // PUSH, MOV and POP
}

TEST_CASE("compare fails if the outputs differ or a run fails, and gives all runs the same input") {
    const ScratchFolder folder;
    const auto compare = [&](const std::string& body) {
        return run_callsim(
            {"compare", folder.write("a.pas", "var i: integer; begin " + body + " end.")}, "300\n");
    };
    CHECK(compare("read(i); write(i)").status == 0);
    const Outcome differing = compare("write(maxint)");
    CHECK(differing.status == 1);
    CHECK_THAT(differing.out, Catch::Contains("did NOT all print the same"));
    const Outcome overflowing = compare("read(i); write(i * i)");
    CHECK(overflowing.status == 1);
    CHECK_THAT(overflowing.out, Catch::Contains("overflow") && Catch::Contains("All 9"));
    check_refused({"compare", folder.write("b.pas", "begin x end.")}, "b.pas:1:7");
}

TEST_CASE("a Chrome trace nests its events, and agrees with the profile") {
    const ScratchFolder folder;
    const Outcome outcome =
        run_callsim({"run", example("samson/coroutines.sam"), "--profile", "--chrome-trace",
                     folder / "t.json", "--stats", folder / "s.json"});
    std::vector<std::string> open;
    std::map<std::string, std::uint64_t> own;
    std::uint64_t now = 0;
    const auto trace = json_in(folder / "t.json");
    for (const auto& event : trace["traceEvents"]) {
        if (event["ph"] != "M") {
            own[open.empty() ? "" : open.back()] +=
                event["ts"].get<std::uint64_t>() - std::exchange(now, event["ts"]);
            REQUIRE((event["ph"] == "B" || event["name"] == open.back()));
            event["ph"] == "B" ? open.push_back(event["name"]) : open.pop_back();
        }
    }
    CHECK(open.empty());
    const auto statistics = json_in(folder / "s.json");
    for (const auto& procedure : statistics["procedures"]) {
        CHECK(own[procedure["name"]] == procedure["own_cycles"]);
        CHECK_THAT(outcome.err, Catch::Contains(procedure["name"].get<std::string>()));
        std::uint64_t by_cause = 0;
        for (const auto& cycles : procedure["causes"]) {
            by_cause += cycles.get<std::uint64_t>();
        }
        CHECK(by_cause == procedure["own_cycles"]);
    }
}

} // namespace
} // namespace callsim::testing
