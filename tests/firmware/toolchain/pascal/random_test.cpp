#include "callsim/testing/catch.hpp"

#include "platforms.hpp"
#include "random_program.hpp"

namespace callsim::testing {
namespace {

TEST_CASE("random programs print what Free Pascal prints") {
    constexpr unsigned programs = 6;
    const unsigned seed = Catch::rngSeed() * programs + GENERATE_COPY(range(0U, programs));
    const std::string source = random_pascal_program(seed);
    INFO("seed " << seed << "\n" << source);
    const ScratchFolder folder;
    const auto program = folder.write("random.pas", source);
    const std::string expected = free_pascal_output(program);
    const std::string checks = seed % 4 == 0 ? "compiler.checks=false" : "compiler.checks=true";
    const std::string layout = "compiler.layout_seed=" + std::to_string(seed % 3 == 0 ? 0 : seed);
    for (const char* level : {"compiler.optimize=0", "compiler.optimize=1"}) {
        INFO(checks << " " << layout << " " << level);
        check_everywhere(program, expected, {}, {checks, layout, level});
    }
    for (const auto& [platform, setting] :
         {std::pair{Platform{"s360", "display"}, "compiler.check_tracking=true"},
          {{"samson", seed % 3 == 0 ? "bal" : "regstack"},
           seed % 2 == 0 ? "regstack.int.registers=4" : "regstack.address.registers=5"}}) {
        const Outcome outcome = platform.run(program, {}, {setting});
        INFO(setting << "\n" << outcome.err);
        CHECK(outcome.out == expected);
    }
}

TEST_CASE("random Turbo programs print what Free Pascal prints") {
    constexpr unsigned programs = 4;
    const unsigned seed = Catch::rngSeed() * programs + GENERATE_COPY(range(0U, programs));
    const std::string source = random_turbo_program(seed);
    INFO("seed " << seed << "\n" << source);
    const ScratchFolder folder;
    const auto program = folder.write("random.pas", source);
    check_everywhere(program, free_pascal_output(program, {}, {"-Mtp"}), {},
                     {seed % 4 == 0 ? "compiler.optimize=0" : "compiler.optimize=1"});
}

} // namespace
} // namespace callsim::testing
