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
    CHECK_THAT(outcome.out, Catch::Contains("not the same length") && Catch::Contains("All 16"));
    const auto all = json_in(folder / "all.json");
    for (const auto& row : all["rows"]) {
        INFO(row.dump());
        run_callsim({"run", program, "--machine", row["machine"], "--stats", folder / "one.json",
                     "--set", "compiler.convention=" + row["convention"].get<std::string>()});
        CHECK(json_in(folder / "one.json")["cycles"] == row["cycles"]);
        CHECK(row["calls"] == 2 * 4181 - 1); // fib(18) is called 2 fib(19) - 1 times
        CHECK(row["peak_stack"] >= 18 * 4);
        CHECK(row["peak_stack"] <= 18 * 100);
    }
}

TEST_CASE("compare --vary has a row for each combination, with the figures of its own run") {
    const ScratchFolder folder;
    const std::string program = example("pascal/fib.pas");
    const Outcome outcome = run_callsim(
        {"compare", "--vary", "regstack.int.registers=4, 0x10", "--vary",
         "compiler.checks=true,false", program, "--machine", "samson", "--machine", "x86-64",
         "--vary", "compiler.convention=frame,save-all", "--stats", folder / "all.json"});
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.out,
               Catch::Contains("convention regstack.int.registers compiler.checks       cycles") &&
                   Catch::Contains("x86-64   frame                           -           false"));
    const auto all = json_in(folder / "all.json");
    Words rows;
    for (const auto& row : all["rows"]) {
        std::string name = row["convention"].get<std::string>();
        Words run = {"run",       program,
                     "--machine", row["machine"],
                     "--stats",   folder / "one.json",
                     "--set",     "compiler.convention=" + name};
        for (const auto& setting : row["varied"].items()) {
            name += " " + setting.value().dump();
            if (!setting.value().is_null()) {
                run.insert(run.end(), {"--set", setting.key() + "=" + setting.value().dump()});
            }
        }
        run_callsim(run);
        CHECK(json_in(folder / "one.json")["cycles"] == row["cycles"]);
        rows.push_back(name);
    }
    CHECK(rows == Words{"save-all true 4", "save-all false 4", "save-all true 16",
                        "save-all false 16", "frame true null", "frame false null"});
    CHECK_THAT(all["command"].get<std::string>(),
               Catch::Contains("--vary compiler.checks=true,false"));
}

TEST_CASE("compare --vary leaves out the machines that it does not concern") {
    const auto runs = [](const std::string& program, const std::string& variation) {
        return run_callsim({"compare", example(program), "--vary", variation}).out;
    };
    CHECK_THAT(runs("pascal/fib.pas", "regstack.policy=lazy,flush"), Catch::Contains("All 6 "));
    CHECK_THAT(runs("pascal/fib.pas", "compiler.convention=cdecl,os"), Catch::Contains("All 3 "));
    CHECK_THAT(runs("pdp11/jsr.mac", "memory.wait_states=0,1,2"), Catch::Contains("All 3 "));
    CHECK_THAT(runs("pdp11/jsr.mac", "Memory.WAIT_states =0,1,2"), Catch::Contains("All 3 "));
}

TEST_CASE("compare refuses a variation that cannot be run") {
    const std::string program = example("pascal/fib.pas");
    const std::string many = "=1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1";
    for (const auto& [options, cause] : std::map<Words, std::string>{
             {{"cache.size"}, "--vary takes KEY=A,B"},
             {{"cache.sise=0,64"}, R"(did you mean "cache.size")"},
             {{"memory.wait_states=1,,2"}, "memory.wait_states"},
             {{"memory.model=sram,core"}, "core"},
             {{"compiler.convention=jsr,fast"}, R"(has a convention "fast")"},
             {{"cache.size=0,64", "--set", "cache.size=64"}, "also given"},
             {{"cache.size=0", "--vary", "cache.size=64"}, "also given"},
             {{"cache.seed" + many, "--vary", "cache.ways" + many}, "more than 1000"}}) {
        Words words = {"compare", program, "--vary"};
        words.insert(words.end(), options.begin(), options.end());
        check_refused(words, cause);
    }
    check_refused({"compare", example("pdp11/jsr.mac"), "--vary", "compiler.convention=jsr"},
                  "only Pascal");
}

TEST_CASE("the phases of a call are those of its instructions") {
    const ScratchFolder folder;
    const auto program =
        folder.write("a.pas", "procedure p(a: integer); begin end; begin p(1); p(2) end.");
    run_callsim({"run", program, "--machine", "x86-32", "--set", "compiler.checks=false", "--set",
                 "compiler.optimize=0", "--stats", folder / "s.json"});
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
    CHECK_THAT(overflowing.out, Catch::Contains("overflow") && Catch::Contains("All 11"));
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
