#include "callsim/regress/manifest.hpp"

#include "suite.hpp"

using namespace callsim;
using namespace callsim::testing;
using Catch::Contains;

TEST_CASE("lists and ranges expand, the last fastest, and each run has a name of its own") {
    const Suite suite;
    const auto entries = regress::read_manifest(suite.write("m.toml", R"(
[defaults]
machine = "s360"
tags = ["${machine}"]
timeout = 5
cycles = { max = 9 }
[[test]]
name = "${folder}/${program}"
settings.memory.wait_states = "0..1"
machines = ["pdp11", "samson"]
programs = ["a/fib.pas", "b/tak.pas"]
cycles = [1, 2, 3, 4, 5, 6, 7, 8]
[[test]]
program = "plain.pas"
)"));
    REQUIRE(entries.size() == 9);
    CHECK(entries[1].name == "a/fib, machine=pdp11, memory.wait_states=1");
    CHECK(entries[6].name == "b/tak, machine=samson, memory.wait_states=0");
    CHECK(entries[6].tags == Words{"samson"});
    CHECK(entries[6].program.assignments == Words{"memory.wait_states=0"});
    REQUIRE(entries[6].figures.size() == 1);
    CHECK(entries[6].figures[0].value == 7);
    CHECK(entries[8].name == "plain.pas");
    CHECK(entries[8].program.machine == "s360");
    CHECK(entries[8].timeout.count() == 5);
    CHECK(entries[8].figures.at(0).budget.value_or(regress::Budget{}).most == 9);
}

TEST_CASE("files in a tool's flags are sought beside the manifest") {
    const Suite suite;
    suite.write("sub/inc/x.h", "");
    suite.write("sub/other.c", "");
    const auto entries = regress::read_manifest(
        suite.write("sub/m.toml", "[[test]]\nprogram = 'a.c'\nsettings.gcc.flags = '-O2 -Iinc "
                                  "other.c -D inc'\nsettings.regstack.rtl = 'x.sv'\n"));
    const std::string sub = suite / "sub/";
    CHECK(entries.at(0).program.assignments ==
          Words{"gcc.flags=-O2 -I" + sub + "inc " + sub + "other.c -D inc",
                "regstack.rtl=" + sub + "x.sv"});
}

TEST_CASE("a matrix that is wrong or too large is refused with its line") {
    const Suite suite;
    const std::string test = "[[test]]\nprogram = 'a.mac'\n";
    suite.check_mistake(test + "settings.a = [1, 2]\ncycles = [1]\n",
                        "m.toml:4:10: error: a list for cycles has a value for each run: 2");
    suite.check_mistake(test + "machines = []\n", "has no values");
    suite.check_mistake(test + "programs = ['b.mac']\n", "not both");
    suite.check_mistake(test + "settings.a = '1..9999'\nsettings.b = '1..9999'\n",
                        "more than 50000 tests");
    suite.check_mistake(test + "settings.a = '1..9999'\ninput = '" + std::string(1 << 20, 'x') +
                            "'",
                        "more than 200 MB");
    suite.check_mistake("[defaults]\ntimeuot = 1\n" + test, "m.toml:2:11: error: unknown key");
    suite.check_mistake("[defaults]\ntimeout = 1\n", "no [[test]]");
}

TEST_CASE(
    "accepting makes a list of a number whose runs differ, and keeps those that did not run") {
    const Suite suite;
    const std::string head = "[[test]]\nprogram = \"it's.mac\"\nsettings.memory.wait_states = "
                             "[0, 1]\ninstructions = ";
    CHECK(suite.regress(head + "1\ncycles = 0 # all\n", "--accept --filter =1").status == 0);
    CHECK(suite.manifest() == head + "1\ncycles = [0, 38] # all\n");
    CHECK(suite.regress(head + "7\ncycles = [\n  0, # fast\n  38,\n]\n", "--accept").status == 0);
    CHECK(suite.manifest() == head + "1\ncycles = [\n  34, # fast\n  38,\n]\n");
}

TEST_CASE("accepting changes a default only if all its tests agree, and otherwise overrides it") {
    const Suite suite;
    const auto manifest = [](const std::string& instructions, const std::string& added) {
        return "[defaults]\r\nprogram = \"it's.mac\"\r\ncycles = 34\r\ncauses.execute = { min = 1 "
               "}\r\ninstructions = " +
               instructions + "\r\n[[test]]\r\n[[test]]\r\n  name = '''\r\nslow''' # ours" + added +
               "\r\n[test.settings]\r\nmemory.wait_states = 1";
    };
    CHECK(suite.regress(manifest("9", ""), "--accept").status == 0);
    CHECK(suite.manifest() == manifest("1", "\r\n  cycles = 38"));
    CHECK(suite.again().status == 0);

    const std::string defaults =
        "]\n[defaults]\nprogram = \"it's.mac\"\ncounters.cpu.bus.writes = 5";
    const std::string own = "name = 'a', counters = {cpu.bus.reads = {min = 0}}}, {}";
    CHECK(suite.regress("test = [{" + own + defaults, "--accept --name a").status == 0);
    CHECK(suite.manifest() == "test = [{\"counters.cpu.bus.writes\" = 1, " + own + defaults);
    CHECK(suite.again("--name a").status == 0);
}

TEST_CASE("accepting keeps a budget, and says when it moves a tolerance") {
    const Suite suite;
    const auto manifest = [](const std::string& near) {
        return "[[test]]\nname = 'a'\nprogram = \"it's.mac\"\ncycles = { max = 33 }\n"
               "instructions = { near = " +
               near + ", percent = 2.5 }\n";
    };
    const Outcome outcome = suite.regress(manifest("50"), "--accept");
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.out, Contains("a: cycles is a budget, and stays as it is") &&
                                Contains("a: instructions is now near 1, and was near 50"));
    CHECK(suite.manifest() == manifest("1"));
}

TEST_CASE("accepting keeps the manifest's mode") {
    const Suite suite;
    suite.write("m.toml", good_entry + "instructions = 9\n");
    CHECK(run_script(suite,
                     R"(chmod 600 m.toml; "$0" regress m.toml --accept >log; stat -c %a m.toml)")
              .out == "600\n");
    CHECK(suite.manifest() == good_entry + "instructions = 1\n");
}
