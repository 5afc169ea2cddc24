#include "callsim/regress/manifest.hpp"
#include "callsim/run/examples.hpp"

#include "suite.hpp"

using namespace callsim;
using namespace callsim::testing;
using Catch::Contains;

TEST_CASE("a wrong figure fails only its entry, and the printed command reruns it with waves") {
    const Suite suite;
    const Outcome outcome = suite.regress(
        good_entry + "[[test]]\nname = '<a & \"b\">'\nprogram = \"it's.mac\"\ninput = 'x; y'\n"
                     "settings.memory.wait_states = 1\ncycles = 34\noutput = '?'\n");
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.out, Contains("ok   good") && Contains("cycles: expected 34, got 38 (+4)") &&
                                Contains(R"(output, line 1: expected "?", got "!")") &&
                                Contains("1 passed, 1 failed"));
    CHECK_THAT(read_file(suite / "j.xml"), Contains(R"(tests="2" failures="1")") &&
                                               Contains(R"(name="&#60;a &#38; &#34;b&#34;&#62;")"));

    const std::size_t command = outcome.out.find("rerun: ") + 7;
    CHECK_THAT(
        run_script(suite, outcome.out.substr(command, outcome.out.find('\n', command) - command))
            .err,
        Contains("38 cycles"));
    CHECK(std::filesystem::exists(suite / "rerun.fst"));
}

TEST_CASE("a hang, a missing program and a bad setting each fail only their entry") {
    const Suite suite;
    const Outcome outcome =
        suite.regress(endless_entry +
                      "timeout = 1\n[[test]]\nprogram = 'absent.mac'\n"
                      "[[test]]\nprogram = 'loop.mac'\nsettings.memory.waits = 1\n" +
                      good_entry);
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.out, Contains("no end after 1 s") && Contains("absent.mac: error") &&
                                Contains("unknown setting") && Contains("1 passed, 3 failed"));
}

TEST_CASE("a crash fails only its entry") {
    const Suite suite;
    suite.write("m.toml", endless_entry + good_entry);
    // The kernel kills each process that has used a second of processor time.
    const Outcome outcome =
        run_script(suite, R"(ulimit -c 0 -t 1; "$0" regress m.toml --junit j.xml)");
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.out, Contains("the simulator crashed") && Contains("1 passed, 1 failed"));
    CHECK_THAT(read_file(suite / "j.xml"), Contains("<failure message=\"the simulator crashed") &&
                                               Catch::EndsWith("</testsuites>\n"));
}

TEST_CASE("accepting figures changes only the numbers, and not those of a run that went wrong") {
    const Suite suite;
    const auto manifest = [](const std::string& cycles, const std::string& writes) {
        return "\xef\xbb\xbftest = [{name = 'тест', program = \"it's.mac\", cycles = " + cycles +
               ", counters.cpu.bus.writes = " + writes +
               "}, # ours\r\n{program = \"it's.mac\", output = '?', cycles = 1}]\r\n";
    };
    CHECK(suite.regress(manifest("1_000", "0x0"), "--accept").status == 1);
    CHECK(read_file(suite / "m.toml") == manifest("34", "1"));
}

TEST_CASE("tags and names choose entries") {
    const Suite suite;
    CHECK(suite.regress(good_entry + endless_entry, GENERATE("--tag quick", "--filter goo")).out ==
          "ok   good\n1 passed, 0 failed\n");
    CHECK(suite.regress(good_entry, "--tag absent").status == 2);
}

TEST_CASE("a mistake in a manifest is refused with its line") {
    const Suite suite;
    suite.check_mistake("[[test]]\nprogram = 'a.mac'\ncycels = 3\n",
                        "m.toml:3:10: error: unknown key \"cycels\"; did you mean \"cycles\"");
    suite.check_mistake("[[test]]\nprogram = 'a.mac'\ncycles = '3'\n",
                        "m.toml:3:10: error: cycles takes a whole number");
    suite.check_mistake("\n[[test]]\nname = 'a'\n",
                        "m.toml:2:1: error: this test names no program");
    suite.check_mistake(good_entry + good_entry, "m.toml:7:1: error: an earlier test is named");
    suite.check_mistake("[test]\nprogram = 'a.mac'\n", "only [[test]] tables");
    suite.check_mistake("", "no [[test]]");
}

TEST_CASE("outside a checkout the built-in manifest runs") {
    const ScratchFolder folder;
    CHECK(run_script(folder, R"("$0" regress --filter pdp11/timed --junit j.xml)").status == 0);
    CHECK_THAT(read_file(folder / "j.xml"), Contains(R"(tests="3" failures="0")"));
}

TEST_CASE("every example program is in the manifest") {
    const std::vector<regress::Entry> entries =
        regress::read_manifest(source_file("firmware/regress.toml"));
    for (const auto& [name, source] : examples()) {
        const std::filesystem::path path = source_file("firmware") / name;
        INFO(name);
        CHECK((!name.starts_with("programs/") ||
               std::ranges::any_of(entries, [&path](const regress::Entry& entry) {
                   return entry.program.path == path;
               })));
    }
}
