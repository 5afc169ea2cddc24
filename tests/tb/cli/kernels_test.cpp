#include "command.hpp"

namespace callsim::testing {
namespace {

/// A trace whose replay takes many slices of the kernel's time.
std::string long_trace() {
    std::string trace;
    for (int call = 0; call < 100'000; ++call) {
        trace += "call A 2\nret\n";
    }
    return trace;
}

// The program forbids itself a second kernel, so a command that made one would fail.
TEST_CASE("the commands that run several simulations need no second kernel") {
    const ScratchFolder folder;
    folder.write("fib.pas", read_file(example("pascal/fib.pas")));
    folder.write("abc.sam", read_file(example("samson/abc.sam")));
    folder.write("abc.trace", "call A 7\ncall B 6\ncall C 3\nret\nret\nret\n");
    folder.write("study.toml", "traces = [\"abc.sam\"]\n"
                               "settings.regstack.int.registers = [8, 16]\n");
    folder.write("programs.gz", read_file(reference_file("pdp11/programs.json.gz")));
    const auto [arguments, printed] = GENERATE(table<std::string, std::string>({
        {"compare fib.pas --machine pdp11", "finished runs printed the same"},
        {"sweep study.toml -o out", "2 points: 0 failed"},
        {"spill abc.trace --registers 7..8 --impl both", "\n         8 "},
        {"verify regstack --cycles 100", "agree for 100 cycles"},
        {"conform pdp11 programs.gz", "passed 100 of 100"},
        {"benchmark --filter 'pdp11 sim' --seconds 0.001", "pdp11 sim.dmi=false"},
    }));
    const Outcome outcome = run_script(folder, "\"$0\" " + arguments + " 2>&1");
    INFO(arguments << ":\n" << outcome.out);
    CHECK(outcome.status == 0);
    CHECK(outcome.out.find(printed) != std::string::npos);
}

TEST_CASE("a signal to the command alone interrupts the simulation in its child") {
    const ScratchFolder folder;
    folder.write("loop.mac", "1$: BR 1$\n");
    folder.write("ask.mac", "1$: TSTB @#177560\nBPL 1$\n");
    folder.write("long.trace", long_trace());
    const std::string arguments =
        GENERATE("compare loop.mac", "compare ask.mac", "spill long.trace --registers 2..256");
    // The command catches signals before it opens the draft of its statistics.
    const Outcome outcome =
        run_script(folder, "mkfifo in; exec 3<>in; \"$0\" " + arguments + R"( --stats s.json <&3 &
            until readlink /proc/$!/fd/* | grep -q '/#\|\.part' || ! kill -0 $!; do sleep 0.01; done
            sleep 0.05; kill -TERM $!; wait $!)");
    INFO(arguments << ":\n" << outcome.err);
    CHECK(outcome.status == 130);
    const auto statistics = json_in(folder / "s.json");
    CHECK((statistics.contains("rows") ? statistics["rows"][0] : statistics)["exit_status"] == 130);
}

} // namespace
} // namespace callsim::testing
