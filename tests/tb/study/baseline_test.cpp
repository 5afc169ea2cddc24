#include "studies.hpp"

#include <cmath>

namespace callsim::testing {
namespace {

/// Writes two small programs, and gives the start of a study of them.
std::string two_programs(const ScratchFolder& folder) {
    folder.write("a.pas", "var i: integer; begin for i := 1 to 9 do write(i) end.");
    folder.write("b.pas", "procedure p; begin end; begin p; p end.");
    return "programs = ['a.pas', 'b.pas']\n";
}

TEST_CASE("a point is held against the baseline of its own program and machine") {
    const ScratchFolder folder;
    const Swept swept{folder, two_programs(folder) + "machines = ['pdp11', 'samson']\n"
                                                     "settings.memory.wait_states = [3, 0]\n"
                                                     "baseline.MEMORY.wait_states = 0"};
    for (std::size_t slow = 0; slow < 8; slow += 2) {
        const double ratio = swept.figure(slow, "cycles") / swept.figure(slow + 1, "cycles");
        CHECK(swept.figure(slow, "ratio") == Approx(ratio));
        CHECK(swept.figure(slow, "ratios.microseconds") == Approx(ratio));
        CHECK(swept.figure(slow, "difference") == Approx(100 * (ratio - 1)));
        CHECK(swept.results["points"][slow + 1]["difference"] == "none");
    }
    const auto& means = swept.results["means"];
    REQUIRE(means.size() == 4);
    CHECK(means[2]["machine"] == "samson");
    CHECK(means[2]["ratio"].get<double>() ==
          Approx(std::sqrt(swept.figure(2, "ratio") * swept.figure(6, "ratio"))));
    CHECK_THAT(swept.outcome.out, Catch::Contains("machine  memory.wait_states  programs  ratio"));
    CHECK_THAT(read_file(folder / "out/means.csv"),
               Catch::StartsWith("machine,memory.wait_states,status,error,programs,ratio,"));
}

TEST_CASE("a baseline may be a case of its own, or one convention for each machine") {
    const ScratchFolder folder;
    const std::string cases = "[[case]]\nmachines = 'pdp11'\nlabels.name = 'old'\n"
                              "[[case]]\nmachines = 'pdp11'\n"
                              "settings.compiler.convention = 'mark-rts'\n"
                              "[[case]]\nmachines = 'samson'\n"
                              "settings.compiler.convention = ['regstack', 'save-all']\n";
    const Swept one{folder, two_programs(folder) + "baseline.labels.name = 'old'\n" + cases};
    CHECK(one.figure(7, "ratio") == Approx(one.figure(7, "cycles") / one.figure(1, "cycles")));
    const std::string each = two_programs(folder) + "baseline.compiler.convention = ";
    const Swept two{folder, each + "['jsr', 'regstack']\n[[case]]\nmachines = 'pdp11'\n" +
                                cases.substr(cases.rfind("[[case]]"))};
    CHECK(two.figure(5, "ratio") == Approx(two.figure(5, "cycles") / two.figure(4, "cycles")));

    check_study_refused(folder, each + "'cdecl'\n" + cases,
                        R"(s.toml:2:32: error: no point has compiler.convention = "cdecl")");
    check_study_refused(folder, each + "['regstack', 'save-all']\n" + cases,
                        "points 5 and 6 would be the baseline of the same points");
    check_study_refused(folder, two_programs(folder) + "baseline = 'jsr'\n" + cases,
                        "as baseline.KEY = VALUE");
}

TEST_CASE("a mean is not taken over the programs that happen to finish") {
    const ScratchFolder folder;
    const std::string start = two_programs(folder);
    folder.write("b.pas", "var i: integer; begin i := 300; i := i * i end.");
    const Swept swept{folder,
                      start + "machines = ['samson', 'pdp11']\nbaseline.machine = 'samson'"};
    CHECK(swept.results["means"][0]["ratio"] == 1);
    CHECK(swept.results["means"][1]["error"] == "b.pas has no ratio");
    CHECK(!swept.results["means"][1].contains("ratio"));
}

TEST_CASE("a point that prints something else than its program's other points fails") {
    const ScratchFolder folder;
    folder.write("a.pas", "begin writeln(maxint - ${n}) end.");
    const std::string study =
        "programs = 'a.pas'\nmachines = ['pdp11', 'samson', 's360']\nparameters.n = [1, 2]\n";
    const Swept swept{folder, study};
    CHECK(swept.outcome.status == 1);
    CHECK_THAT(
        swept.outcome.err,
        Catch::Contains("6 points: 2 failed") &&
            Catch::Contains("point 2 (a.pas) failed: its output differs from that of point 4"));
    CHECK(Swept{folder, study + "same_output = false"}.outcome.status == 0);
}

const std::string synthesis_header =
    "design,policy,depth,width,luts,flip_flops,ram_blocks,fmax_mhz";

TEST_CASE("the register stack's area and clock come from the synthesis results") {
    const ScratchFolder folder;
    const std::string study = two_programs(folder) +
                              "machines = 'samson'\nsynthesis = 'chip.csv'\n"
                              "settings.regstack.int.registers = [16, 32, 12]\n";
    folder.write("chip.csv",
                 "\xef\xbb\xbf" + synthesis_header +
                     "\r\nplain,lazy,16,16,1,1,1,1\r\n\r\nPlain, lazy ,16,32,700,80,2,12.5"
                     "\r\nplain,lazy,32,32,900,90,3,\r\nplain,block,12,32,1,1,1,1");
    const Swept swept{folder, study};
    CHECK(swept.figure(0, "luts") == 700);
    CHECK(swept.figure(0, "microseconds_at_fmax") == Approx(swept.figure(0, "cycles") / 12.5));
    CHECK(swept.figure(1, "ram_blocks") == 3);
    CHECK(!swept.results["points"][1].contains("microseconds_at_fmax"));
    CHECK(!swept.results["points"][2].contains("luts"));

    const Swept labelled{folder, study + "labels.luts = 5"};
    CHECK(labelled.figure(0, "luts") == 5);
    CHECK_THAT(labelled.outcome.err, Catch::Contains(R"(own column "luts" takes the place)"));

    for (const auto& [text, cause] : std::map<std::string, std::string>{
             {"", "chip.csv:1: error: the first line must be design,"},
             {synthesis_header + "\nplane,lazy,8,32,1,1,1,1", "regstack.design cannot be"},
             {synthesis_header + "\nplain,lazy,16", "chip.csv:2: error: a row must have 8 cells"},
             {synthesis_header + "\nplain,lazy,16,32,many,1,1,1", "is not a whole number"},
             {synthesis_header + "\nplain,lazy,16,32,1,1,1,0", "fmax_mhz takes a number above 0"},
             {synthesis_header + "\nplain,lazy,8,32,1,1,1,\nplain,lazy,8,32,2,2,2,",
              "chip.csv:3: error: an earlier"}}) {
        folder.write("chip.csv", text);
        check_study_refused(folder, study, cause);
    }
}

} // namespace
} // namespace callsim::testing
