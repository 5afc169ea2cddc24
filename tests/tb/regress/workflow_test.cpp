#include "callsim/testing_runs/wave_file.hpp"

#include "suite.hpp"

using namespace callsim;
using namespace callsim::testing;
using Catch::Contains;

TEST_CASE("JUnit carries cycles, and holds no character that XML forbids") {
    const Suite suite;
    CHECK(suite.regress("[[test]]\nname = \"a\\uFFFF\\uFFFE\\u0001\"\nprogram = \"it's.mac\"\n")
              .status == 0);
    CHECK_THAT(read_file(suite / "j.xml"), Contains("name=\"a\xef\xbf\xbd\xef\xbf\xbd\\x01\"") &&
                                               Contains(R"(<property name="cycles" value="34"/>)"));
}

TEST_CASE("a baseline shows what moved, and why") {
    const Suite suite;
    const auto test = [](const std::string& name) {
        return "[[test]]\nprogram = \"it's.mac\"\nname = '" + name + "'\n";
    };
    CHECK(suite.regress(test("same") + test("old") + good_entry, "--results r.json").status == 0);
    const Outcome outcome =
        suite.regress(test("same") + test("added") + good_entry + "settings.memory.wait_states = 1",
                      "--baseline r.json");
    CHECK_THAT(outcome.out, Contains("moved good: 34 to 38 cycles (+4, +11.76%)\n"
                                     "  memory.wait_states was 0, and is 1\n  by cause: ") &&
                                Contains("by procedure: ") && Contains("now fails good") &&
                                Contains("new added\n") && Contains("gone old\n") &&
                                Contains("1 of 2 tests moved") && !Contains("moved same"));

    suite.write("deep.json", std::string(100'000, '['));
    for (const char* file : {"j.xml", "deep.json"}) {
        check_refused({"regress", suite / "m.toml", "--baseline", suite / file}, "--results");
    }
    CHECK_THAT(suite.again("--baseline r.json --results r.json").err, Contains("also an input"));
}

TEST_CASE("a fault leaves a short waveform that ends there, and a wrong figure leaves none") {
    const Suite suite;
    CHECK(suite.regress(good_entry + "instructions = 9").status == 1);
    CHECK(!std::filesystem::exists(suite / "regress-waves"));

    suite.write("p.pas", "program p(input); var i, n: integer;\n"
                         "begin read(n); for i := 5000 downto 0 do n := n + 10 div i end.");
    const Outcome outcome = suite.regress(
        "[[test]]\nname = 'zero'\nprogram = 'p.pas'\nmachine = 'samson'\ninput = '7 '\n",
        "--results r.json");
    CHECK_THAT(outcome.out, Contains("waveform of zero: regress-waves/zero.fst"));
    CHECK_THAT(read_file(suite / "j.xml"), Contains("regress-waves/zero.fst"));

    const auto statistics = json_in(suite / "r.json")["tests"][0]["statistics"];
    const auto cycles = statistics["cycles"].get<double>();
    const double period = 1e12 / statistics["settings"]["clock.frequency"].get<double>();
    double first = cycles;
    double last = 0;
    for (const auto& [name, changes] : read_waves(suite / "regress-waves/zero.fst")) {
        for (const auto& [time, value] : changes) {
            // A waveform opens with unknown values.
            first = time == 0 ? first : std::min(first, static_cast<double>(time) / period);
            last = std::max(last, static_cast<double>(time) / period);
        }
    }
    CHECK(cycles > 50'000);
    CHECK(std::abs(first - (cycles - 200)) <= 1);
    CHECK(std::abs(last - cycles) <= 2);
}

TEST_CASE("only the tests that last failed are run again") {
    const Suite suite;
    suite.write("m.toml", good_entry + "[[test]]\nprogram = 'late.mac'\n");
    CHECK_THAT(suite.again("--rerun-failed").err, Contains("no earlier run"));
    CHECK(suite.again().status == 1);
    CHECK(suite.again("--name good").status == 0);
    suite.write("late.mac", "HALT\n");
    CHECK(suite.again("--rerun-failed").out == "ok   late.mac\n1 passed, 0 failed\n");
    CHECK(suite.again("--rerun-failed").out == "0 passed, 0 failed\n");
}

TEST_CASE("a regression that is stopped or killed leaves no test running, and no draft") {
    const Suite suite;
    suite.write("m.toml", good_entry + endless_entry + "[[test]]\nprogram = 'loop.mac'\n");
    const std::string signal = GENERATE("INT", "KILL");
    // A killed test stays a zombie where nothing collects orphans.
    const Outcome outcome = run_script(suite, R"(mkdir tmp; : >log
        TMPDIR=tmp "$0" regress m.toml --jobs 1 --accept --junit j.xml >>log &
        test=
        until [[ $test ]] || ! kill -0 $!; do
            grep -q good log && test=$(grep -ls "^PPid:.$!$" /proc/[0-9]*/status | cut -d / -f 3)
        done
        kill -)" + signal + R"( $!; wait
        for _ in {1..500}; do grep -qs '^State:.[^Z]' /proc/$test/status || break; sleep 0.01; done
        grep -qs '^State:.[^Z]' /proc/$test/status && kill -KILL $test && echo still running
        find . -name '*.part'; cat log)");
    CHECK(outcome.out ==
          (signal == "KILL"
               ? "ok   good\n"
               : "ok   good\naccepted 0 new figures into m.toml\n1 passed, 0 failed, 2 not run\n"));
}

TEST_CASE("Slurm is asked about a job on the cluster that took it") {
    const Suite suite;
    // The job runs only when its own cluster is asked about it.
    suite.write("bin/sbatch", "#!/bin/bash\necho \"${!#}\" >script; echo '42;north'\n");
    suite.write("bin/squeue", R"sh(#!/bin/bash
        [[ $* == '--clusters=north --noheader --jobs 42' ]] || exit 0
        if [[ -e hang ]]; then kill -TERM $PPID; echo 42; exit; fi
        SLURM_ARRAY_TASK_ID=0 sh "$(<script)" >task.log; echo 'CLUSTER: north')sh");
    suite.write("bin/scancel", "#!/bin/sh\necho \"$@\" >cancelled\n");
    suite.write("m.toml", endless_entry + good_entry + "instructions = 9\n");
    const std::string command = R"(chmod +x bin/*; PATH=$PWD/bin:$PATH
        "$0" regress m.toml --slurm --name good --accept --results r.json)";

    const Outcome outcome = run_script(suite, command);
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.err, Contains("job 42 on cluster north"));
    CHECK(suite.manifest() == endless_entry + good_entry + "instructions = 1\n");
    CHECK(json_in(suite / "r.json")["tests"][0]["statistics"]["cycles"] == 34);

    // Only the task has read what the program includes.
    suite.write("it's.mac", ".INCLUDE /r.json/\n");
    CHECK_THAT(run_script(suite, command).err, Contains("r.json: error: this output is also an"));

    CHECK(run_script(suite, "touch hang; " + command).status == 130);
    CHECK(read_file(suite / "cancelled") == "--clusters=north 42\n");
}
