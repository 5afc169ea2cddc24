#include "studies.hpp"

#include <cmath>

namespace callsim::testing {
namespace {

TEST_CASE("layouts are the seeds from 1, and give their mean and its Student interval") {
    const ScratchFolder folder;
    const std::string program = example("pascal/evaluator.pas");
    const Words samson = {"--machine", "samson", "--set", "compiler.convention=regstack"};
    Words each = samson;
    each.insert(each.end(), {"--vary", "compiler.layout_seed=1,2,3,4"});
    std::vector<double> cycles;
    double mean = 0;
    for (const auto& row : compared(program, each)) {
        mean += cycles.emplace_back(row["cycles"]) / 4;
    }
    double squares = 0;
    for (const double sample : cycles) {
        squares += std::pow(sample - mean, 2);
    }
    REQUIRE(squares > 0);

    Words all = samson;
    all.insert(all.end(), {"--layouts", "4"});
    const auto row = compared(program, all)[0];
    CHECK(row["cycles_by_layout"] == cycles);
    CHECK(row["cycles"] == mean);
    CHECK(sum_of_parts(row) == mean);
    for (const int side : {0, 1}) {
        CHECK(std::abs(row["cycles_interval"][side].get<double>() - mean) ==
              Approx(3.182 * std::sqrt(squares / 3 / 4)).epsilon(0.001));
    }

    const std::string study = "programs = '" + program + "'\nmachines = 'samson'\nlayouts = ";
    const Swept four{folder, study + "4"};
    for (const std::string column : {"cycles", "cycles_interval", "body", "image_hash"}) {
        CHECK(four.results["points"][0][column] == row[column]);
    }
    CHECK_THAT(read_file(folder / "out/results.csv"),
               Catch::Contains(",cycles_interval.low,cycles_interval.high"));
    CHECK_THAT((Swept{folder, study + "5"}.outcome.err),
               Catch::Contains("1 points: 0 failed, 4 of their 5 runs were there already"));
}

TEST_CASE("compare shows a difference that the layouts could have made as none") {
    const auto table = [](const std::string& variation) {
        return run_callsim({"compare", example("pascal/evaluator.pas"), "--machine", "samson",
                            "--set", "compiler.convention=regstack", "--layouts", "3", "--vary",
                            variation})
            .out;
    };
    // One transfer in 100,000 cycles costs a little, but far less than a layout does.
    CHECK_THAT(table("dma.period=0,10000"), Catch::Matches(R"([^]* 10000 .* none\n[^]*)"));
    CHECK_THAT(table("memory.wait_states=0,4"), Catch::Matches(R"([^]* \+\d\d\.\d\d%\n[^]*)"));
}

TEST_CASE("what cannot be laid out at random is refused by name") {
    const std::string pascal = example("pascal/fib.pas");
    const std::string assembly = example("pdp11/jsr.mac");
    check_refused({"compare", assembly, "--layouts", "3"}, "jsr.mac cannot be laid out at random");
    check_refused({"compare", pascal, "--machine", "pdp11", "--layouts", "1"}, "takes 2 to 1000");
    for (const std::string option : {"--set", "--vary"}) {
        check_refused({"compare", pascal, "--machine", "pdp11", "--layouts", "3", option,
                       "compiler.layout_seed=2"},
                      "compiler.layout_seed");
    }
    const ScratchFolder folder;
    const std::string samson = " = '" + pascal + "'\nmachines = 'samson'\nlayouts = 1000\n";
    check_study_refused(folder, "programs = '" + assembly + "'\nlayouts = 3",
                        "s.toml:2:11: error: " + assembly + " cannot be laid out at random");
    check_study_refused(folder, "traces" + samson, "a trace of calls has no layout");
    check_study_refused(folder, "programs" + samson + "settings.compiler.layout_seed = 1",
                        "the layouts choose this setting");
    check_study_refused(folder, "programs" + samson + "labels.a = '1..51'", "more than 50000");
}

} // namespace
} // namespace callsim::testing
