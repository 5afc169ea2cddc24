#include "callsim/loaders/decoders.hpp"
#include "callsim/toolchain/image/formats.hpp"

#include "../../../tb/cli/command.hpp"
#include "programs.hpp"

#include <fmt/format.h>

#include <numeric>

namespace callsim::x86 {
namespace {

using Json = nlohmann::json;

CallCosts::Split split_of(const Program& program) {
    ScriptedTerminal terminal;
    Simulation simulation{program, terminal};
    simulation.measure_calls();
    simulation.run(3'000'000);
    return simulation.call_costs()->split();
}

/// The same code as another compiler might have left it: with lines for its own procedures only.
Program without_tags(Program program) {
    Image image = program.image;
    std::erase_if(image.lines, [&](const Image::Line& line) {
        return std::ranges::none_of(image.notes, [&](const Image::Note& note) {
            return note.kind == "procedure" && line.address - note.address < note.size;
        });
    });
    image.notes.clear();
    program.image = loaders::decode_elf(encode_image(image, "foreign.elf"));
    return program;
}

constexpr const char* jumping_program = R"(#include <setjmp.h>
    #define APART __attribute__((noipa))
    jmp_buf back;
    APART int leaf(int n) { if (n == 5) longjmp(back, 1); return n; }
    APART int passes_on(int n) { return leaf(n + 1); }
    APART int deep(int n) { return n == 0 ? 1 + leaf(5) : 2 * deep(n - 1) ^ n; }
    APART int after(void) { return 7; }
    int main(void) {
        volatile int sum = 0;
        for (int i = 0; i < 3; ++i) sum += passes_on(i);
        if (!setjmp(back)) deep(4);
        return after() + sum - 13;
    })";

std::map<std::string, Json> by_name(const Json& statistics) {
    std::map<std::string, Json> procedures;
    for (const Json& procedure : statistics["procedures"]) {
        procedures[procedure["name"]] = procedure;
    }
    return procedures;
}

Cycles sum_of(const Json& numbers) {
    return std::accumulate(numbers.begin(), numbers.end(), Cycles{0},
                           [](Cycles sum, const Json& each) { return sum + each.get<Cycles>(); });
}

} // namespace

TEST_CASE("phases that are told from the instructions are close to our compiler's own tags") {
    for (const auto& [mode, convention] : {std::pair{Mode::x32, "cdecl"},
                                           {Mode::x32, "stdcall"},
                                           {Mode::x32, "fastcall"},
                                           {Mode::x64, "sysv"}}) {
        for (const std::string name :
             {"btree", "kalah", "lisp", "optimizer", "typesetter", "ackermann"}) {
            const Program program =
                build(mode, "programs/pascal/" + name + ".pas", {},
                      {std::string{"compiler.convention="} + convention, "compiler.checks=false"});
            CallCosts::Split tagged = split_of(program);
            const CallCosts::Split inferred = split_of(without_tags(program));
            tagged.phases.back() = 0; // outer variables look like any others
            const auto in_calls = [](const CallCosts::Split& split) {
                return static_cast<double>(std::reduce(split.phases.begin(), split.phases.end()));
            };
            const std::string row =
                fmt::format("{} {}: {:.3f} of the tags' cycles; {} against {}", convention, name,
                            in_calls(inferred) / in_calls(tagged), fmt::join(inferred.phases, " "),
                            fmt::join(tagged.phases, " "));
            INFO(row);
            CHECK(in_calls(inferred) == Approx(in_calls(tagged)).epsilon(0.2));
        }
    }
}

TEST_CASE("a tail call and a longjmp keep the profile and the phases right") {
    const Mode mode = GENERATE(Mode::x32, Mode::x64);
    Run run{build(mode, "jumps.c", jumping_program, {"gcc.flags=-O2"})};
    run.simulation().measure_calls();
    REQUIRE(run.until().stop().reason == Stop::Reason::exit);
    const Json statistics = run.results();
    auto procedures = by_name(statistics);
    CHECK(procedures["leaf"]["calls"] == 4);
    CHECK(procedures["passes_on"]["total_cycles"] == procedures["passes_on"]["own_cycles"]);
    CHECK(procedures["after"]["total_cycles"] == 6);
    CHECK(procedures["deep"]["total_cycles"] <
          procedures["main"]["total_cycles"].get<Cycles>() - 100);
    const Json& costs = statistics["call_costs"];
    CHECK(costs["calls"] == 1 + 3 + 4 + 5 + 1);
    for (const char* phase : {"arguments", "linkage", "saving", "frame"}) {
        CHECK(costs["phases"][phase] > 0);
    }
    CHECK(costs["library"] > 2 * sum_of(costs["phases"]));
}

TEST_CASE("a region limits the statistics, the profile and the call trace to a procedure's calls") {
    const ScratchFolder folder;
    const auto source = folder.write("jumps.c", jumping_program);
    const auto in_region = [&](const std::string& program, const char* machine,
                               const char* region) {
        const auto outcome = testing::run_callsim(
            {"run", program, "--machine", machine, "--region", region, "--stats", folder / "s.json",
             "--call-trace", folder / "calls", "--set", "memory.wait_states=1", "--config",
             folder.write("c.toml", program == source ? "gcc.flags = '-O2'" : "")});
        REQUIRE(outcome.status == 0);
        Json statistics = testing::json_in(folder / "s.json");
        const Json& costs = statistics["call_costs"];
        Cycles own = 0;
        for (const Json& procedure : statistics["procedures"]) {
            own += sum_of(procedure["causes"]);
        }
        CHECK(own == statistics["cycles"]);
        CHECK(sum_of(statistics["causes"]) == own);
        CHECK(sum_of(costs["phases"]) +
                  sum_of({costs["checks"], costs["body"], costs["library"]}) ==
              own);
        CHECK(own < statistics["region"]["run_cycles"]);
        return statistics;
    };
    const Json passing = in_region(source, "x86-64", "passes_on");
    CHECK(passing["region"]["entries"] == 3);
    CHECK(passing["instructions"] == 3 * 6);
    CHECK(passing["counters"]["cpu.bus.reads"] == 3);
    CHECK_THAT(read_file(folder / "calls"),
               Catch::StartsWith("call passes_on 1\nret\ncall leaf 1\nret\ncall passes_on"));
    CHECK(by_name(in_region(source, "x86-32", "deep")).count("after") == 0);
    for (const char* machine : {"pdp11", "samson", "s360", "i8086"}) {
        const Json statistics = in_region(testing::example("pascal/fib.pas"), machine, "fib");
        CHECK(statistics["procedures"].size() == 1);
        CHECK(statistics["procedures"][0]["total_cycles"] == statistics["cycles"]);
    }
    testing::check_refused({"run", source, "--machine", "x86-64", "--region", "passes"},
                           "did you mean");
    testing::check_refused({"run", source, "--machine", "x86-64", "--region", "main", "--annotate"},
                           "whole run");
}

} // namespace callsim::x86
