#include "command.hpp"

#include <fmt/format.h>

#include <regex>

using namespace callsim;
using namespace callsim::testing;
using Catch::Contains;

TEST_CASE("the listings name machines, settings and micro-steps") {
    CHECK_THAT(run_callsim({"machines"}).out, Contains("pdp11") && Contains("K1801VM1A"));
    CHECK_THAT(run_callsim({"settings", "--machine", "pdp11"}).out,
               Contains("memory.wait_states = 0  (0 to 1000 cycles)"));
    CHECK_THAT(run_callsim({"microcode", "MARK"}).out,
               Contains("sp <- pc + 2n") && Contains("?A   r5 <- data"));
    CHECK_THAT(run_callsim({"microcode", "012746"}).out,
               Contains("source (R)+") && Contains("destination -(R)"));
    CHECK_THAT(run_callsim({"--version"}).out, Catch::StartsWith("callsim "));
    check_refused({"microcode", "MARC"}, "did you mean \"MARK\"");
    check_refused({"frobnicate"}, "frobnicate");
}

TEST_CASE("the examples can be written out and run, but never over a changed one") {
    const ScratchFolder folder;
    CHECK_THAT(run_callsim({"examples"}).out, Contains("firmware/programs/pdp11/recursion.mac"));
    REQUIRE(run_callsim({"examples", "-o", folder.path()}).status == 0);
    CHECK_THAT(run_callsim({"run", folder / "programs/pdp11/printf-mark-rts.mac"}).out,
               Contains("Hello from MARK"));
    CHECK(run_callsim({"examples", "-o", folder.path()}).status == 0);

    const auto changed = folder.write("programs/pdp11/jsr.mac", "mine");
    check_refused({"examples", "-o", folder.path()}, "has been changed");
    CHECK(read_file(changed) == "mine");
}

TEST_CASE("conform names the first bus cycle that differs") {
    const ScratchFolder folder;
    const auto nop_with_halt_at = [](int seed, int start) {
        return fmt::format(R"({{"seed":{},"wait_states":1,"start":512,"memory":[[512,160]],)"
                           R"("bus":[["F",512,160,0,5],["F",514,0,{},5]]}})",
                           seed, start);
    };
    const Outcome outcome =
        run_callsim({"conform", "pdp11",
                     folder.write("p.json", "[" + nop_with_halt_at(7, 9) + "," +
                                                nop_with_halt_at(8, 10) + "]")});
    CHECK(outcome.status == 1);
    CHECK(
        outcome.out ==
        "seed 8: bus cycle 1: expected [\"F\",514,0,10,5], got [\"F\",514,0,9,5]\npassed 1 of 2\n");

    const auto* damaged = GENERATE("", "[]", "{}", "[{}]", "[1]", "[[[[[[[[[[[[[[", "\x1f\x8b\x08");
    check_refused({"conform", "pdp11", folder.write("p.json", damaged)}, "p.json: error: ");
}

TEST_CASE("the benchmark has a line for the empty clock and for each machine") {
    const Outcome outcome = run_callsim({"benchmark", "--seconds", "0.01"});
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.out, Contains("\nempty sc_clock ") && Contains("peak memory"));
    for (const char* machine : {"pdp11", "samson", "s360", "i8086", "x86-32", "x86-64"}) {
        for (const char* line : {"--wave FST", "--report", "suite"}) {
            CHECK_THAT(outcome.out, Contains(fmt::format("\n{} {} ", machine, line)));
        }
    }
}

TEST_CASE("the benchmark's table gives the Pascal suite's mean, and its slowest program") {
    const Outcome outcome =
        run_callsim({"benchmark", "--seconds", "0.001", "--filter", "pdp11 suite"});
    const std::regex row{
        R"(\npdp11 suite +(\S+) \((\S+) \w+\) +\S+ \(\S+ \w+\) +(\S+) \(\S+ \w+\)\n)"};
    std::smatch cells;
    REQUIRE(std::regex_search(outcome.out, cells, row));
    CHECK(std::stod(cells[1]) >= std::stod(cells[2]));
    CHECK_THAT(outcome.out, Contains("4 KiB cache and DRAM") && !Contains("samson"));
}
