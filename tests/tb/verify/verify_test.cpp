#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"
#include "callsim/toolchain/support/files.hpp"
#include "callsim/verify/plain_stack.hpp"

using namespace callsim;
using namespace callsim::regstack;
using namespace callsim::testing;
using Catch::Contains;

TEST_CASE("model and RTL agree with a plain stack, with complete coverage") {
    const Outcome outcome = run_program({CALLSIM_PROGRAM, "verify", "regstack"});
    INFO(outcome.err);
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.out, Contains("agree for 1000000 cycles") && !Contains("missed") &&
                                Contains("pipeline: ") && !Contains("coverage: 0 of"));
}

TEST_CASE("the bench tries one design if it is asked to, and names the designs if it is unknown") {
    const auto run = [](const char* design) {
        return run_program(
            {CALLSIM_PROGRAM, "verify", "regstack", "--cycles", "3000", "--design", design});
    };
    CHECK_THAT(run("plain").out, Contains("agree") && !Contains("pipeline"));
    CHECK_THAT(run("pipelined").out, Contains("pipeline: ") && !Contains("regstack.sv"));
    const Outcome unknown = run("fast");
    CHECK(unknown.status == 2);
    CHECK_THAT(unknown.err, Contains("pipelined"));
}

TEST_CASE("a short run names the points that it missed, and repeats with its seed") {
    const auto run = [](const char* seed) {
        return run_program(
                   {CALLSIM_PROGRAM, "verify", "regstack", "--cycles", "300", "--seed", seed})
            .out;
    };
    CHECK_THAT(run("5"), Contains("missed") && Contains("regstack_engine.sv:"));
    CHECK(run("5") == run("5"));
    CHECK(run("5").substr(0, 1000) != run("6").substr(0, 1000));
}

TEST_CASE("the bench's waveform holds the model and the inside of the RTL") {
    const ScratchFolder folder;
    run_program(
        {CALLSIM_PROGRAM, "verify", "regstack", "--cycles", "50", "--wave", folder / "v.vcd"});
    CHECK_THAT(read_file(folder / "v.vcd"), Contains(" resident ") && Contains(" resident_q "));
}

TEST_CASE("the plain stack objects to a wrong word, a lost word and a missing refusal") {
    verify::PlainStack plain{4};
    plain.follow({.command = {.op = Op::call, .window = {0, 1}}}, {});
    plain.follow({.command = {.op = Op::push, .data = 7}}, {});
    const Status one_word{.live = 1, .resident = 1};
    const Inputs read_top{.a = {true, 0}};

    CHECK_NOTHROW(plain.follow(read_top, {one_word, {.a = 7}}));
    CHECK_THROWS_WITH(plain.follow(read_top, {one_word, {.a = 8}}), Contains("data_a_o"));
    CHECK_THROWS_WITH(plain.follow({}, {{.live = 1}, {}}), Contains("stored_o"));
    CHECK_THROWS_WITH(plain.follow({.command = {.op = Op::push}}, {one_word, {}}),
                      Contains("refusal_o"));
}

TEST_CASE("a unit with its own timing may pause in a stall, but not for ever") {
    verify::PlainStack plain{4, verify::Timing::its_own};
    const cosim::Outputs stalled{{.ready = false}, {}};
    for (int cycle = 0; cycle < 100; ++cycle) {
        plain.follow({}, stalled);
    }
    CHECK_THROWS_WITH(plain.follow({}, stalled), Contains("no word for 100 cycles"));
}
