#include "callsim/observe/call_stack.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing_runs/runs.hpp"

#include <fmt/format.h>

using namespace callsim;
using Kind = ControlEvent::Kind;

namespace {

/// "name calls own total" for each procedure; they are named by their addresses.
std::string profile_after(const std::vector<ControlEvent>& events, Cycles end) {
    CallStack calls{{}, {false, 1}, 0};
    for (const ControlEvent& event : events) {
        calls.apply(event);
    }
    std::string text;
    for (const Procedure& procedure : calls.profile(end)) {
        text += fmt::format("{} {} {} {}; ", procedure.name, procedure.calls, procedure.own_cycles,
                            procedure.total_cycles);
    }
    return text;
}

} // namespace

TEST_CASE("recursion counts once in a procedure's total") {
    CHECK(profile_after({{Kind::call, 10, 0xA, 1},
                         {Kind::call, 20, 0xA, 2},
                         {Kind::call, 25, 0xB, 3},
                         {Kind::ret, 30, 0, 2},
                         {Kind::ret, 40, 0, 1},
                         {Kind::ret, 50, 0, 0}},
                        60) == "0 0 20 60; A 2 35 40; B 1 5 5; ");
}

TEST_CASE("a jump out of procedures, or a call from a stack that was reset, ends their frames") {
    CHECK(profile_after({{Kind::call, 1, 0xA, 1}, {Kind::call, 2, 0xB, 2}, {Kind::unwind, 4, 0, 0}},
                        9) == "0 0 6 9; A 1 1 3; B 1 2 2; ");
    CHECK(profile_after({{Kind::call, 1, 0xA, 1}, {Kind::call, 2, 0xB, 2}, {Kind::call, 4, 0xC, 1}},
                        9) == "0 0 1 9; A 1 1 3; B 1 2 2; C 1 5 5; ");
}

TEST_CASE("a procedure's time stands still while another stack runs") {
    CHECK(profile_after({{Kind::call, 1, 0xA, 1},
                         {Kind::context_switch, 3, 0xC, 77},
                         {Kind::context_switch, 13, 0, 0},
                         {Kind::ret, 15, 0, 0}},
                        16) == "0 0 2 6; A 1 4 4; C 1 10 10; ");
}

TEST_CASE("coroutines on one stack are charged in turn") {
    CHECK(
        profile_after({{Kind::swap, 1, 0xC, 1}, {Kind::swap, 11, 0x2, 1}, {Kind::swap, 13, 0xE, 1}},
                      23) == "0 0 3 23; C 1 20 20; ");
}

TEST_CASE("in both MARK sequences the callee's time runs from its first fetch to the return's") {
    const auto [file, cycles] =
        GENERATE(table<std::string, Cycles>({{"mark-jmp", 60}, {"mark-rts", 65}, {"jsr", 41}}));
    testing::Run run{testing::firmware("programs/pdp11/timed/" + file + ".mac")};
    const auto profile = run.until().simulation().calls().profile(run.cycles());
    REQUIRE(profile.size() == 2);
    CHECK(profile[1].calls == 1);
    CHECK(profile[1].total_cycles == cycles);
}

TEST_CASE("a guest that calls for ever and never returns does not grow the shadow stack") {
    testing::Run run{testing::program_from("loop.mac", "LOOP: MOV #1000,SP\nJSR PC,LOOP")};
    CHECK(run.until(100'000).simulation().calls().depth() == 1);
}
