// What someone who puts the RTL in a chip relies on, apart from the proofs.

#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"

using namespace callsim::testing;
using Catch::Contains;

namespace {

Outcome in_rtl_folder(const std::string& script) {
    return run_program({"bash", "-c", "cd \"$0\" && " + script, source_file("rtl")});
}

} // namespace

TEST_CASE("the bench without SystemC passes, built from the core file's list") {
    const ScratchFolder folder;
    const Outcome outcome = run_program({source_file("rtl/bench/run.sh"), folder.path()});
    INFO(outcome.err);
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.out, Contains("\nPASS\n"));
}

TEST_CASE("a bad parameter stops elaboration, and names its rule") {
    const auto [top, setting, rule] = GENERATE(table<std::string, std::string, std::string>({
        {"regstack", "Depth=300", "Depth_must_be_2_to_256"},
        {"regstack_pipelined", "Depth=300", "Depth_must_be_2_to_256"},
        {"regstack_pipelined", "Depth=1", "Depth_must_be_2_to_256"},
        {"regstack_pipelined", "Width=0", "Width_must_be_at_least_1"},
        {"regstack_pipelined", "IndexBits=4", "IndexBits_must_be_enough"},
        {"regstack_wishbone", "Width=24", "must_be_8_16_32_or_64"},
        {"regstack_wishbone", "AddressBits=2", "AddressBits_must_reach"},
        {"regstack_axi_lite", "Width=16", "must_be_32_or_64"},
    }));
    const Outcome outcome = in_rtl_folder("verilator --lint-only -Wno-fatal -y . -y bus " +
                                          ("regstack_pkg.sv " + top + ".sv -G" + setting));
    CAPTURE(top, setting);
    CHECK(outcome.status != 0);
    CHECK_THAT(outcome.err, Contains(rule));
}

TEST_CASE("the stored results of synthesis are those of today's RTL") {
    const Outcome outcome = in_rtl_folder("sha256sum --check --quiet synth/results.sha256");
    INFO("run ./dev synth\n" << outcome.out);
    CHECK(outcome.status == 0);
}
