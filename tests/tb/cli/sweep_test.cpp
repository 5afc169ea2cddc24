#include "command.hpp"

#include <nlohmann/json.hpp>

namespace callsim::testing {
namespace {

std::string study_of(const std::string& program, const std::string& rest) {
    return "programs = ['" + program + "']\n" + rest;
}

nlohmann::json points_in(const std::filesystem::path& folder) {
    return json_in(folder / "results.json")["points"];
}

TEST_CASE("a study that is killed halfway resumes, and gives the CSV of an undisturbed one") {
    const ScratchFolder folder;
    folder.write("s.toml",
                 study_of(example("pdp11/recursion.mac"), "settings.memory.wait_states = '0..9'\n"
                                                          "settings.dma.period = '100..199'\n"));
    const Outcome outcome = run_script(folder, R"sh(
        "$0" sweep s.toml -o whole --jobs 3 2>/dev/null
        mkdir -p cut/points
        setsid "$0" sweep s.toml -o cut --jobs 1 &
        until [ "$(ls cut/points | wc -l)" -ge 500 ]; do sleep 0.01; done
        kill -KILL -- -$!
        wait
        [ ! -e cut/results.csv ] && "$0" sweep s.toml -o cut --jobs 2 && cmp whole/results.csv cut/results.csv)sh");
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.err,
               Catch::Matches(R"([^]*1000 points: 0 failed, [5-9]\d\d were there already[^]*)"));
    const auto points = points_in(folder / "cut");
    REQUIRE(points.size() == 1000);
    CHECK_THAT(run_callsim({"run", example("pdp11/recursion.mac"), "--set", "memory.wait_states=4",
                            "--set", "dma.period=107"})
                   .err,
               Catch::Contains("\n" + points[407]["cycles"].dump() + " cycles"));
}

TEST_CASE("a changed study reruns only what changed, and a failing point stops no other") {
    const ScratchFolder folder;
    const auto sweep = [&](const std::string& divisors) {
        const auto study = folder.write(
            "s.toml", study_of("a.pas", "machines = 'samson'\nparameters.n = " + divisors));
        return run_callsim({"sweep", study, "-o", folder / "out"});
    };
    folder.write("a.pas", "var i: integer; begin i := ${n}; write(100 div i) end.");
    CHECK(sweep("[1, 2]").status == 0);
    const Outcome second = sweep("[0, 1, '+', 2, 3]");
    CHECK(second.status == 1);
    CHECK_THAT(second.err, Catch::Contains("5 points: 2 failed, 2 were there already"));
    const auto points = points_in(folder / "out");
    CHECK_THAT(points[0]["error"], Catch::Contains("division by zero"));
    CHECK_THAT(points[2]["error"], Catch::Contains("a.pas:1:"));
    CHECK(points[4]["status"] == "ok");
    folder.write("a.pas", "var i: integer; begin i := ${n}; write(200 div i) end.");
    CHECK_THAT(sweep("[1, 2]").err, Catch::Contains("0 were there already"));
}

TEST_CASE("a study with a mistake is refused before anything runs") {
    const auto [rest, cause] = GENERATE(table<std::string, std::string>({
        {"settings.memory.wait_state = [1]", "s.toml:2:"},
        {"settings.memory.wait_states = [1, 'many']", "many"},
        {"settings.memory.wait_states = '0..99'\nsettings.dma.period = '100..999'",
         "more than 50000 points"},
        {"parameters.n = '1..9999999999'", "more than 50000 points"},
        {"machine = 'pdp11'", "did you mean \"machines\""},
        {"TITLE = 'a'", "did you mean \"title\""},
        {"[[case]]\ntitle = 'a'", "belongs to the whole study"},
        {"labels.cycles = 1", "a column of the results"},
    }));
    const ScratchFolder folder;
    check_refused({"sweep", folder.write("s.toml", study_of(example("pdp11/jsr.mac"), rest)), "-o",
                   folder / "out"},
                  cause);
    CHECK(!std::filesystem::exists(folder / "out"));
}

TEST_CASE("a study that is too large is refused before it is expanded") {
    std::string many_cases = "input = '" + std::string(100'000, 'x') + "'\n";
    for (int count = 0; count < 40'000; ++count) {
        many_cases += "[[case]]\n";
    }
    const auto [labels, rest, cause] = GENERATE_COPY(table<std::string, std::string, std::string>({
        {"", many_cases, "100 MB"},
        {"'1..49999'", "", "more than 50000 points"},
        {"1", "", "more than 1000 keys"},
        {"", "labels.a = '1..49999'\nlabels.b = '" + std::string(60'000, 'x') + "'", "100 MB"},
        {"", "labels.a = '0..18446744073709551615'", "more than 50000 points"},
        {"", "labels.a = '1..30000'\n[[case]]\n[[case]]", "more than 50000 points"},
    }));
    std::string text = rest;
    for (int label = 0; label < 3000 && !labels.empty(); ++label) {
        text += "labels.a" + std::to_string(label) + " = " + labels + "\n";
    }
    const ScratchFolder folder;
    const auto study = folder.write("s.toml", study_of(example("pdp11/jsr.mac"), text));
    check_refused({"sweep", study, "-o", folder / "out"}, cause);
}

TEST_CASE("a study finds its files, and its finished points, from any folder and by any name") {
    const ScratchFolder folder;
    std::filesystem::create_directory(folder / "in");
    folder.write("in/a.c", "int f(const char*); int main(void) { return f(__FILE__); }");
    folder.write("in/other.c", "int f(const char* name) { return !name; }");
    folder.write("in/s.toml",
                 study_of("a.c", "machines = 'x86-64'\nsettings.gcc.flags = 'other.c'"));
    CHECK_THAT(run_script(folder, R"("$0" sweep in/s.toml -o out)").err,
               Catch::Contains("0 failed, 0 were there already"));
    for (const std::string name : {"s.toml", "./s.toml", "\"$PWD\"/../in/s.toml"}) {
        CHECK_THAT(run_script(folder, R"(cd in && "$0" sweep -o ../out )" + name).err,
                   Catch::Contains("0 failed, 1 were there already"));
    }
}

TEST_CASE("points that share one run were not there already") {
    const ScratchFolder folder;
    const auto study =
        folder.write("s.toml", study_of(example("pdp11/jsr.mac"), "labels.a = '1..40'"));
    const Words sweep = {"sweep", study, "-o", folder / "out"};
    CHECK_THAT(run_callsim(sweep).err, Catch::Contains("40 points: 0 failed, 0 were there"));
    CHECK_THAT(run_callsim(sweep).err, Catch::Contains("40 points: 0 failed, 40 were there"));
}

TEST_CASE("a name stays text in the CSV file") {
    const ScratchFolder folder;
    for (const char* name : {"=1+1.mac", "a; b.mac", "\"q\".mac"}) {
        folder.write(name, "HALT\n");
    }
    const auto study = folder.write("s.toml", R"(programs = ['=1+1.mac', 'a; b.mac', '"q".mac'])");
    REQUIRE(run_callsim({"sweep", study, "-o", folder / "out"}).status == 0);
    CHECK_THAT(read_file(folder / "out/results.csv"), Catch::Contains("\n'=1+1.mac,") &&
                                                          Catch::Contains("\n\"a; b.mac\",") &&
                                                          Catch::Contains("\n\"\"\"q\"\".mac\","));
}

} // namespace
} // namespace callsim::testing
