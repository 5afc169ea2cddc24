#include "studies.hpp"

namespace callsim::testing {
namespace {

/// The call before the loop keeps the procedure in both programs. The statement stands four times,
/// so that a call lies at several places within a fetch.
std::string loop_around(const std::string& statement) {
    const std::string step = "; " + statement + "; g := g + 1";
    return "var g, i: integer; procedure p(a, b: integer); begin end;\n"
           "begin p(1, 2); for i := 1 to 200 do begin g := i" +
           step + step + step + step + " end end.";
}

TEST_CASE("the phases of a call are what it adds to a loop, on every machine") {
    const std::string setting = GENERATE("compiler.checks=false", "memory.wait_states=4");
    const ScratchFolder folder;
    const auto with = compared(folder.write("a.pas", loop_around("p(i, 7)")), {"--set", setting});
    const auto without = compared(folder.write("b.pas", loop_around("")), {"--set", setting});
    REQUIRE(with.size() >= 16);
    for (std::size_t row = 0; row < with.size(); ++row) {
        CAPTURE(setting, with[row]["machine"], with[row]["convention"]);
        const auto added = [&](const char* column) {
            return with[row][column].get<double>() - without[row][column].get<double>();
        };
        CHECK(cycles_in_calls(with[row]) - cycles_in_calls(without[row]) + added("checks") ==
              Approx(added("cycles")).epsilon(0.1));
    }
}

TEST_CASE("the phases, the checks, the body and the library sum to the cycles") {
    const std::string program = example("pascal/formatter.pas");
    for (const auto& row :
         compared(program, {"--set", "cache.size=256", "--set", "dma.period=50"})) {
        CAPTURE(row["machine"], row["convention"]);
        CHECK(sum_of_parts(row) == row["cycles"]);
        CHECK(row["body"] > 0);
        CHECK(row["library"] > 0);
    }
    const auto assembly = compared(example("pdp11/jsr.mac"), {})[0];
    CHECK(assembly["body"] == assembly["cycles"]);
}

TEST_CASE("looking up a base register is a cost of the convention, not of the library") {
    const auto rows = compared(example("pascal/fib.pas"), {"--machine", "s360", "--vary",
                                                           "compiler.base_tracking=true,false"});
    CHECK(rows[1]["library"] < rows[1]["cycles"].get<double>() / 50);
    CHECK(cycles_in_calls(rows[1]) > 2 * cycles_in_calls(rows[0]));
}

TEST_CASE("the parts sum to the cycles wherever a run stops") {
    const ScratchFolder folder;
    const std::string machine = GENERATE("pdp11", "samson", "s360", "i8086", "x86-32");
    run_callsim({"build", example("pascal/fib.pas"), "--machine", machine, "-o", folder / "a.elf"});
    for (int limit = 3000; limit < 3300; limit += 13) {
        run_callsim({"run", folder / "a.elf", "--max-cycles", std::to_string(limit), "--stats",
                     folder / "s.json"});
        const auto statistics = json_in(folder / "s.json");
        CAPTURE(machine, limit);
        CHECK(sum_of_parts(statistics["call_costs"]) == statistics["cycles"]);
    }
}

TEST_CASE("a study's points have the parts, the time and the image of their own runs") {
    const ScratchFolder folder;
    const std::string program = example("pascal/formatter.pas");
    const Swept swept{folder, "programs = '" + program +
                                  "'\nmachines = 'samson'\nsettings.clock.frequency = 4000000"};
    run_callsim({"run", program, "--machine", "samson", "--stats", folder / "s.json"});
    const auto statistics = json_in(folder / "s.json");
    for (const std::string part : {"checks", "body", "library"}) {
        CHECK(swept.figure(0, part) == statistics["call_costs"][part]);
    }
    CHECK(swept.figure(0, "microseconds") == statistics["cycles"].get<double>() / 4);
    CHECK(swept.results["points"][0]["image_hash"] == statistics["image_hash"]);
}

} // namespace
} // namespace callsim::testing
