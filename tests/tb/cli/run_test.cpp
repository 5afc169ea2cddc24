#include "callsim/testing_runs/wave_file.hpp"

#include "command.hpp"

#include <nlohmann/json.hpp>

using namespace callsim;
using namespace callsim::testing;
using Catch::Contains;

namespace {

const std::string prints = "MOVB #'!,@#177566\nHALT\n";

std::ptrdiff_t files_in(const ScratchFolder& folder) {
    return std::distance(std::filesystem::directory_iterator{folder.path()}, {});
}

} // namespace

TEST_CASE("a run prints the guest's output alone, and its statistics hold the contract's fields") {
    const ScratchFolder folder;
    const Outcome outcome =
        run_callsim({"run", folder.write("печать 1.MAC", prints), "--stats", folder / "s.json"});
    CHECK(outcome.status == 0);
    CHECK(outcome.out == "!");
    CHECK(outcome.err == "\npdp11: halted at 001006\n34 cycles, 1 instructions\n");

    const auto statistics = json_in(folder / "s.json");
    for (const char* field :
         {"schema", "machine", "accuracy", "settings", "stop", "exit_status", "cycles",
          "instructions", "registers", "causes", "counters", "procedures", "host"}) {
        CHECK(statistics.contains(field));
    }
    CHECK(statistics["stop"] == "halt");
    CHECK(statistics["registers"].size() == 9);
    CHECK(statistics["registers"]["psw"] == 0340);
    CHECK(statistics["counters"]["cpu.bus.writes"] == 1);
    CHECK(statistics["settings"]["sim.run_ahead"] == true);
}

TEST_CASE("a setting on the command line beats the configuration file") {
    const ScratchFolder folder;
    const auto config = folder.write(
        "c.toml", "\xef\xbb\xbf[memory]\r\nwait_states = 2\r\n[panel]\r\nswitches = 0o17\r\n");
    run_callsim({"run", "--set", "memory.wait_states=0x3", folder.write("p.mac", prints),
                 "--config", config, "--stats", folder / "s.json"});
    CHECK(json_in(folder / "s.json")["settings"]["memory.wait_states"] == 3);
    CHECK(json_in(folder / "s.json")["settings"]["panel.switches"] == 15);
}

TEST_CASE("every image format runs as its source does") {
    const auto [name, options] = GENERATE(
        table<std::string, Words>({{"p.elf", {}},
                                   {"p.lda", {}},
                                   {"p.bk", {}},
                                   {"p.hex", {"--machine", "pdp11"}},
                                   {"p.bin", {"--machine", "pdp11", "--load-at", "0o1000"}}}));
    const ScratchFolder folder;
    REQUIRE(run_callsim({"build", example("pdp11/timed/mark-rts.mac"), "-o", folder / name,
                         "--listing", folder / "p.lst"})
                .status == 0);
    CHECK_THAT(read_file(folder / "p.lst"), Contains("006403"));
    Words arguments{"run", folder / name};
    arguments.insert(arguments.end(), options.begin(), options.end());
    CHECK_THAT(run_callsim(arguments).err, Contains("295 cycles"));
}

TEST_CASE("the traces show instructions, micro-steps, transfers and calls") {
    const ScratchFolder folder;
    run_callsim({"run", example("pdp11/timed/mark-jmp.mac"), "--trace", folder / "t",
                 "--micro-trace", folder / "m", "--bus-trace", folder / "b", "--call-trace",
                 folder / "c"});
    CHECK_THAT(read_file(folder / "t"),
               Catch::Matches(R"([^]* 245 +24  000766  MARK 3 +r5=055555 sp=001000\n)"));
    CHECK_THAT(read_file(folder / "m"),
               Catch::Matches(R"([^]* 253  \d+ mark +A +sp <- pc \+ 2n +sp=000776\n[^]*)"));
    CHECK_THAT(read_file(folder / "b"),
               Catch::StartsWith(
                   "cycle,length,initiator,kind,address,size,data\n0,4,cpu,fetch,512,2,5574\n"));
    CHECK(read_file(folder / "c") == "call START 1\ncall PROC 2\nret\nret\n");
}

TEST_CASE("bad input is refused before anything runs") {
    const ScratchFolder folder;
    const std::string good = folder.write("good.mac", prints);
    check_refused({"run", folder.write("bad.mac", prints + "MOV R0,(-SP)\n")},
                  "bad.mac:3:8: error: ");
    check_refused({"run", folder / "absent.mac"}, "No such file");
    check_refused({"run", good, "--set", "memory.waits=1"}, "did you mean \"memory.wait_states\"");
    check_refused({"run", good, "--set", "memory.wait_states"}, "KEY=VALUE");
    check_refused({"run", good, "--config", folder.write("c.toml", "\n[sim]\nrunahead = true\n")},
                  "c.toml:3:");
    check_refused({"run", good, "--config", folder.write("c.toml", "\nsim = [\n")}, "c.toml:2:");
    check_refused({"run", good, "--machine", "vax"}, "unknown machine \"vax\"");
    check_refused({"run", good, "--max-cycles", "-1"}, "--max-cycles");
    check_refused({"run", good, "--start", "0o200000"}, "no memory at the start address");
    check_refused({"run", good, "--stats", folder / "absent/s.json"},
                  "s.json: error: cannot write");
    check_refused({"run", good, "--trace", folder.path()}, "Is a directory");
    check_refused({"run", good, "--wave", folder / "w.png"}, ".fst or .vcd");
    check_refused({"run", good, "--wave", folder / "w.fst", "--wave-procedure", "x"},
                  "no procedure \"x\"");
    check_refused({"run", folder.write("big.bin", std::string(60'000, 'x')), "--machine", "pdp11",
                   "--load-at", "0"},
                  "no memory at 160000");
    check_refused({"run", folder / "big.bin", "--load-at", "0"}, "--machine");

    const std::string image = GENERATE("p.elf", "p.lda", "p.bk");
    run_callsim({"build", good, "-o", folder / image});
    const std::string whole = read_file(folder / image);
    check_refused({"run", folder.write(image, whole.substr(0, whole.size() * 2 / 3))},
                  image + ": error: ");
}

TEST_CASE("an output never replaces an input, and a failed command leaves earlier outputs") {
    const ScratchFolder folder;
    const std::string included = folder.write("part.mac", prints);
    const std::string source = folder.write("main.mac", ".INCLUDE /part.mac/\n");
    const std::string earlier = folder.write("s.json", "earlier");
    std::filesystem::create_symlink(source, folder / "link.elf");
    check_refused({"run", source, "--stats", earlier, "--trace", included}, "also an input");
    check_refused({"build", source, "-o", folder / "link.elf"}, "also an input");
    check_refused({"run", source, "--stats", earlier, "--trace", earlier}, "also another output");
    CHECK(read_file(earlier) == "earlier");
    CHECK(read_file(included) == prints);
    CHECK(files_in(folder) == 4);
}

TEST_CASE("a full disk and a closed pipe are reported, and end a runaway guest") {
    const ScratchFolder folder;
    const std::string source = folder.write("loop.mac", "LOOP: MOVB #'!,@#177566\nBR LOOP\n");
    CHECK_THAT(run_callsim({"run", source, "--trace", "/dev/full"}).err, Contains("No space left"));
    CHECK_THAT(run_script(folder, R"("$0" run loop.mac | true)").err,
               Contains("cannot write to standard output"));
    CHECK_THAT(
        run_script(folder,
                   R"(ulimit -f 4; "$0" run loop.mac --max-cycles 200000 --wave w.fst >/dev/null)")
            .err,
        Contains("w.fst: error: cannot write"));
    CHECK(files_in(folder) == 1);
}

TEST_CASE("a runaway guest stops at the limit or at Ctrl-C with its files whole") {
    const ScratchFolder folder;
    folder.write("loop.mac", prints.substr(0, prints.find('\n')) + "\nBR .\n");
    // The signal is sent once the guest has printed, so the run is under way.
    const auto [script, status, stop] = GENERATE(table<std::string, int, std::string>(
        {{R"("$0" run loop.mac --stats s.json --wave w.fst --max-cycles 1000)", 3, "limit"},
         {R"("$0" run loop.mac --stats s.json --wave w.fst >out & until [ -s out ]; do sleep 0.01; done; kill -INT $!; wait $!)",
          130, "interrupt"}}));
    const Outcome outcome = run_script(folder, script);
    CHECK(outcome.status == status);
    CHECK_THAT(outcome.err,
               Contains("at PC 001006") && Contains("BR 1006") && Contains("loop.mac:2"));
    const auto statistics = json_in(folder / "s.json");
    CHECK(statistics["stop"] == stop);
    CHECK(read_waves(folder / "w.fst").at("pdp11.cycle").size() >= statistics["cycles"]);
}

TEST_CASE("Ctrl-C ends a run that is waiting for its input") {
    const ScratchFolder folder;
    folder.write("ask.mac", "MOVB #'?,@#177566\n1$: TSTB @#177560\nBPL 1$\n");
    CHECK(
        run_script(
            folder,
            R"(mkfifo in; exec 3<>in; "$0" run ask.mac <&3 >out & until [ -s out ]; do sleep 0.01; done
                                sleep 0.1; kill -INT $!; wait $!)")
            .status == 130);
}

TEST_CASE("a fault exits with 1 and leaves its statistics") {
    const ScratchFolder folder;
    const Outcome outcome = run_callsim(
        {"run", folder.write("f.mac", "MOV #1000,SP\nIOT\n"), "--stats", folder / "s.json"});
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, Contains("at PC 001004") && Contains("IOT") && Contains("f.mac:2"));
    CHECK(json_in(folder / "s.json")["stop"] == "fault");
}
