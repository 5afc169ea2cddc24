#include "suite.hpp"

using namespace callsim;
using namespace callsim::testing;
using Catch::Contains;

namespace {

using Checks = std::vector<std::pair<std::string, std::string>>;

/// Each check is a test of its own, with the difference that it must show, or none.
void check_each(const Suite& suite, const std::string& program, const Checks& checks) {
    std::string manifest = "[defaults]\nprogram = \"" + program + "\"\n";
    std::string expected;
    for (const auto& [check, difference] : checks) {
        const std::string name = std::to_string(manifest.size());
        manifest.append("[[test]]\nname = '").append(name).append("'\n").append(check + "\n");
        expected.append(difference.empty() ? "ok   " : "FAIL ").append(name);
        expected.append(difference.empty() ? "\n" : "\n  " + difference + "\n");
    }
    CHECK(suite.regress(manifest, "--jobs 1 | grep -v 'rerun: \\| passed, '").out == expected);
}

} // namespace

TEST_CASE("a budget and a tolerance hold up to their bounds, and no further") {
    check_each(
        Suite{}, "it's.mac",
        {{"cycles = { min = 34, max = 34 }", ""},
         {"cycles = { max = 33 }", "cycles: expected at most 33, got 34 (+1)"},
         {"cycles.min = 35", "cycles: expected at least 35, got 34 (-1)"},
         {"cycles = { near = 40, percent = 15 }", ""},
         {"cycles = { near = 40, percent = 14.9 }",
          "cycles: expected 40 within 14.9%, got 34 (-6)"},
         {"cycles = { near = 30, percent = 10 }", "cycles: expected 30 within 10%, got 34 (+4)"},
         {"counters.cpu.bus.writes = { max = 0 }",
          "counters.cpu.bus.writes: expected at most 0, got 1 (+1)"},
         {"counters.absent = { min = 0 }", "counters.absent: the statistics have no such figure"}});
}

TEST_CASE("a procedure's figures and the words in memory are checked") {
    const Suite suite;
    suite.write("p.mac", "MOV #1000,SP\nJSR PC,MAX\nJSR PC,MAX\nHALT\nMAX: DEC SUM\nRTS PC\n"
                         "IDLE: RTS PC\nSUM: .WORD 0,402\nTEXT: .ASCII /hi/\n");
    check_each(
        suite, "p.mac",
        {{"procedures.max.calls = 2\nprocedures.MAX.causes.execute = { min = 1 }", ""},
         {"procedures.MAX.calls = 1", "procedures.MAX.calls: expected 1, got 2 (+1)"},
         {"procedures.IDLE.total_cycles = 0", ""},
         {"procedures.IDEL.calls = 0", "procedures.IDEL.calls: the statistics have no such figure"},
         {"procedures.IDLE.causes.x = 0",
          "procedures.IDLE.causes.x: the statistics have no such figure"},
         {"memory.sum = [-2, 0o402]\nmemory.SUM = 65534\nmemory.TEXT = 'hi'", ""},
         {"memory.'SUM+2' = { size = 1, values = [2, 1] }\nmemory.0o400 = 0", ""},
         {"memory.SUM = [-2, 3]", "memory.SUM: expected 3, got 258 at 001030"},
         {"memory.0o170000 = 0", "memory.0o170000: there is no memory at 170000"}});

    suite.write("p.bal", "P CSECT\n SR 15,15\n BR 14\nW DC F'258'\n END\n");
    check_each(suite, "p.bal",
               {{"memory.W = 258\nmemory.'W+2' = { size = 1, values = [1, 2] }", ""}});
}

TEST_CASE("output is checked against a file or a pattern") {
    const Suite suite;
    suite.write("p.pas", "program p(output); begin writeln('x = ', 42:2); writeln('done') end.");
    suite.write("right.txt", "\xef\xbb\xbfx = 42\r\ndone\r\n");
    suite.write("wrong.txt", "x = 42\n");
    check_each(
        suite, "p.pas\"\nmachine = \"samson",
        {{"output = { file = 'right.txt' }", ""},
         {"output.file = 'wrong.txt'", R"(output, line 2: expected the end, got "done\n")"},
         {R"(output = { pattern = '^x = \d+\ndone$' })", ""},
         {"output = { pattern = '^one' }", R"(output: "^one" is not found in "x = 42\ndone\n")"}});
}

TEST_CASE("a check that could not be meant is refused with its line") {
    const auto [check, cause] = GENERATE(table<std::string, std::string>({
        {"cycles = { mx = 5 }", "cycles takes a number, { min"},
        {"cycles = {}", "cycles takes a number, { min"},
        {"cycles = { near = 5 }", "cycles takes a number, { min"},
        {"cycles = { min = 5, max = 4 }", "min must not be above max"},
        {"cycles = { near = 5, percent = nan }", "percent takes a number"},
        {"procedures.f = 1", "a procedure's figure is"},
        {"memory.x = []", "memory.x takes a word"},
        {"memory.x = { size = 3, values = 1 }", "memory.x takes a word"},
        {"output = { pattern = '(' }", "this pattern cannot be used"},
        {"output = { file = 'absent' }", "cannot read the expected output"},
    }));
    Suite{}.check_mistake("[[test]]\nprogram = 'a.mac'\n" + check, "m.toml:3:");
    Suite{}.check_mistake("[[test]]\nprogram = 'a.mac'\n" + check, cause);
}
