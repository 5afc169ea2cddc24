// What only samson has: needs, reals and processes.

#include "callsim/testing/catch.hpp"
#include "callsim/testing_runs/runs.hpp"

#include "platforms.hpp"

namespace callsim::testing {
namespace {

const Platform on_samson{"samson", "regstack"};

Program for_samson(const std::string& source, const Assignments& settings = {}) {
    return prepare_program({.path = "t.pas", .machine = "samson", .assignments = settings},
                           [&](const auto& /*path*/) { return source; });
}

TEST_CASE("a procedure's need is the greatest depth that its paths reach") {
    Run run{for_samson("var g: integer;\n"
                       "function f(a, b: integer): integer;\n"
                       "begin if a < 0 then f := a else f := a * (b + a * (b - a * b)) end;\n"
                       "function h(a: integer): integer; begin h := a + f(a, f(-a, 2)) end;\n"
                       "begin g := h(1) end.")};
    Simulation& simulation = run.simulation();
    std::map<std::string, std::uint64_t> deepest;
    simulation.processor().retired.listen([&](const Retirement& /*done*/) {
        std::uint64_t& most =
            deepest[simulation.calls().procedure(simulation.calls().running()).name];
        most = std::max(most, simulation.board().read_register("z_live"));
    });
    run.until();
    REQUIRE(deepest.size() == 3);
    for (const Procedure& procedure : simulation.calls().profile(run.cycles())) {
        if (procedure.calls != 0) {
            CHECK(procedure.need == deepest.at(procedure.name));
        }
    }
}

std::map<std::string, unsigned> mnemonics_run(Program program) {
    Run run{std::move(program)};
    std::map<std::string, unsigned> executed;
    run.simulation().processor().retired.listen([&](const Retirement& done) {
        ++executed[std::string{done.text.substr(0, done.text.find(' '))}];
    });
    REQUIRE(run.until().stop().reason == Stop::Reason::halt);
    return executed;
}

TEST_CASE("an array's address stays in a register round a loop") {
    const std::string loop = "var i: integer; a: array [1..100] of integer;\n"
                             "begin for i := 1 to 100 do a[i] := 0 end";
    auto executed = mnemonics_run(
        for_samson(GENERATE_COPY(loop + ".", "procedure p; " + loop + "; begin p end.")));
    CHECK(executed["STI"] == 100);
    CHECK(executed["AGET"] == 100);
    CHECK(executed["ALDC"] + executed["ALDL"] + executed["LEAL"] == 1);
}

TEST_CASE("a for statement is LOOP and NEXT, and a goto may leave it") {
    auto executed = mnemonics_run(
        for_samson("label 1; var i, j, s: integer;\n"
                   "begin s := 0; for i := 1 to 9 do for j := 5 downto 1 do\n"
                   "  begin s := s + j; if i = 3 then goto 1 end;\n"
                   "1: if (s <> 35) or (i <> 3) or (j <> 5) then s := 1 div (s - s) end."));
    CHECK(executed["LOOP"] == 1);
    CHECK(executed["LOOPD"] == 3);
    CHECK(executed["NEXT"] + executed["NEXTD"] == 2 + 10);
}

TEST_CASE("under bal, only the procedures that cannot be active twice are called by BAL") {
    auto executed = mnemonics_run(
        for_samson("var g: integer;\n"
                   "function leaf(a: integer): integer; begin leaf := a + 1 end;\n"
                   "function passed(a: integer): integer; begin passed := a end;\n"
                   "function down(n: integer; function f(a: integer): integer): integer;\n"
                   "begin if n = 0 then down := f(0) else down := leaf(down(n - 1, f)) end;\n"
                   "begin g := down(5, passed) + passed(1) end.",
                   {"compiler.convention=bal"}));
    CHECK(executed["BAL"] == 5);
    CHECK(executed["BACK"] == 5);
    CHECK(executed["CALL"] + executed["CALLI"] == 6 + 2);
}

TEST_CASE("with one image and the lazy policy, more registers never cost more cycles") {
    const std::string name = GENERATE("ackermann", "evaluator", "hanoi", "producer-consumer");
    std::optional<Image> first;
    Cycles before = UINT64_MAX;
    for (const std::string depth : {"6", "7", "8", "12", "16", "32"}) {
        const Program program =
            firmware("programs/pascal/" + name + ".pas",
                     {"compiler.registers=6", "regstack.policy=lazy",
                      "regstack.int.registers=" + depth, "regstack.address.registers=" + depth},
                     "samson");
        first = first.value_or(program.image);
        INFO(name << " with " << depth);
        CHECK(program.image.segments.at(0).bytes == first->segments.at(0).bytes);
        Run run{program};
        REQUIRE(run.until().stop().reason == Stop::Reason::halt);
        CHECK(run.cycles() <= before);
        before = run.cycles();
    }
}

TEST_CASE("a need that the hardware cannot meet is refused by name") {
    CHECK_THROWS_WITH(firmware("programs/pascal/kalah.pas",
                               {"compiler.registers=16", "regstack.int.registers=4"}, "samson"),
                      Catch::Contains("lower compiler.registers"));
    CHECK_THROWS_WITH(for_samson("begin end.", {"compiler.registers=3"}),
                      Catch::Contains("4 or more"));
}

TEST_CASE("the suite runs with the RTL beside the model, and with four registers") {
    for (const auto& file :
         std::filesystem::directory_iterator{source_file("firmware/programs/pascal")}) {
        const std::string expected = on_samson.run(file).out;
        for (const std::vector<std::string>& settings : std::vector<std::vector<std::string>>{
                 {"regstack.impl=both"},
                 {"regstack.design=pipelined", "regstack.impl=both"},
                 {"regstack.int.registers=4"}}) {
            const Outcome outcome = on_samson.run(file, {}, settings);
            INFO(file.path().string() << " with " << settings[0] << "\n" << outcome.err);
            CHECK(outcome.status == 0);
            CHECK(outcome.out == expected);
        }
    }
}

TEST_CASE("processes synchronise, however often the timer preempts them") {
    const auto program = source_file("firmware/programs/samson/processes.pas");
    for (const char* convention : {"regstack", "save-all", "bal"}) {
        for (const char* slice : {"cpu.time_slice=97", "cpu.time_slice=1000"}) {
            const Outcome outcome = Platform{"samson", convention}.run(program, {}, {slice});
            INFO(outcome.err);
            CHECK(outcome.out == "spin lock 150\nmonitor 150\nmessages 3825\n");
        }
    }
}

} // namespace
} // namespace callsim::testing
