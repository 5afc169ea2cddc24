// What makes a comparison fair: code as good as gcc's, and layouts that change nothing that runs.

#include "callsim/testing/catch.hpp"
#include "callsim/testing_runs/runs.hpp"

#include "platforms.hpp"

#include <set>

namespace callsim::testing {
namespace {

struct Measured {
    double cycles;
    std::uint64_t instructions;
    std::string output;
};

Measured measure(const Program& program) {
    ScriptedTerminal terminal{""};
    Simulation simulation{program, terminal};
    const Stop::Reason reason = simulation.run(20'000'000).reason;
    REQUIRE((reason == Stop::Reason::exit || reason == Stop::Reason::halt));
    const Processor& processor = simulation.processor();
    return {static_cast<double>(processor.cycles()), processor.instructions(), terminal.output()};
}

struct Twins {
    Measured ours;
    Measured gcc;
};

Twins twins_of(const std::string& name, const Platform& platform) {
    const std::string flags = platform.convention == "fastcall" ? " -DFASTCALL" : "";
    Twins twins{
        measure(firmware("programs/pascal/" + name + ".pas",
                         {"compiler.checks=false", "compiler.convention=" + platform.convention},
                         platform.machine)),
        measure(prepare_program(
            {.path = source_file("tests/firmware/toolchain/pascal/twins/" + name + ".c"),
             .machine = platform.machine,
             .assignments = {"gcc.flags=-O1 -fno-inline" + flags, "gcc.libc=minimal"}}))};
    INFO(name << " on " << platform.name());
    CHECK(twins.ours.output == twins.gcc.output);
    CHECK(twins.ours.cycles <= 1.15 * twins.gcc.cycles);
    return twins;
}

TEST_CASE("our code is nearly as quick as gcc's, and ranks register arguments as gcc does") {
    const std::string name = GENERATE("ackermann", "fib", "hanoi", "queens", "quicksort", "tak");
    twins_of(name, {"x86-64", "sysv"});
    const Twins pushed = twins_of(name, {"x86-32", "cdecl"});
    const Twins in_registers = twins_of(name, {"x86-32", "fastcall"});
    INFO(name);
    CHECK((in_registers.ours.cycles < pushed.ours.cycles) ==
          (in_registers.gcc.cycles < pushed.gcc.cycles));
}

Program evaluator_for(const Platform& platform, Assignments settings) {
    settings.push_back("compiler.convention=" + platform.convention);
    return firmware("programs/pascal/evaluator.pas", settings, platform.machine);
}

std::map<std::string, Address> entries_of(const Program& program) {
    std::map<std::string, Address> entries;
    for (const Image::Note& note : program.image.notes) {
        if (note.kind == "procedure") {
            entries[note.text] = note.address;
        }
    }
    return entries;
}

TEST_CASE("a layout moves the procedures, and changes nothing that runs") {
    for (const Platform& platform : platforms()) {
        INFO(platform.name());
        std::set<std::map<std::string, Address>> layouts;
        std::set<std::pair<std::string, std::uint64_t>> work;
        for (const char* seed : {"0", "1", "2", "1"}) {
            const Program program =
                evaluator_for(platform, {std::string{"compiler.layout_seed="} + seed});
            layouts.insert(entries_of(program));
            const Measured run = measure(program);
            work.emplace(run.output, run.instructions);
        }
        CHECK(layouts.size() == 3);
        CHECK(work.size() == 1);
    }
}

TEST_CASE("procedures start where they are told to") {
    for (const Platform& platform : platforms()) {
        INFO(platform.name());
        const Program aligned =
            evaluator_for(platform, {"compiler.align=64", "compiler.layout_seed=5"});
        const auto entries = entries_of(aligned);
        for (const char* name : {"expression", "term", "factor"}) {
            CHECK(entries.at(name) % 64 == 0);
        }
        CHECK(measure(aligned).output == measure(evaluator_for(platform, {})).output);
        CHECK_THROWS_WITH(evaluator_for(platform, {"compiler.align=24"}),
                          Catch::Contains("power of two"));
    }
}

TEST_CASE("a loop's variables leave memory alone, unless the compiler does not optimise") {
    for (const Platform& platform : platforms()) {
        INFO(platform.name());
        const auto stores = [&](const std::string& level) {
            Run run{program_from(
                "t.pas",
                "procedure p; var i, s: integer;\n"
                "begin s := 0; for i := 1 to 1000 do s := s + 2; if s = 1 then halt end;\n"
                "begin p end.",
                {"compiler.convention=" + platform.convention, "compiler.optimize=" + level},
                platform.machine)};
            const std::string& trace = run.until().bus_trace();
            std::size_t count = 0;
            for (std::size_t at = 0; (at = trace.find("write", at + 1)) != std::string::npos;) {
                ++count;
            }
            return count;
        };
        CHECK(stores("0") >= 2000);
        CHECK(stores("1") < 100);
    }
}

} // namespace
} // namespace callsim::testing
