#include "callsim/testing/catch.hpp"

#include "platforms.hpp"
#include "random_program.hpp"

namespace callsim::testing {
namespace {

TEST_CASE("random programs print what Free Pascal prints") {
    constexpr unsigned programs = 10;
    const unsigned seed = Catch::rngSeed() * programs + GENERATE_COPY(range(0U, programs));
    const std::string source = random_pascal_program(seed);
    INFO("seed " << seed << "\n" << source);
    const ScratchFolder folder;
    const auto program = folder.write("random.pas", source);
    const std::string expected = free_pascal_output(program);
    check_everywhere(program, expected, {},
                     {seed % 4 == 0 ? "compiler.checks=false" : "compiler.checks=true"});
    for (const auto& [platform, setting] :
         {std::pair{Platform{"s360", "display"}, "compiler.check_tracking=true"},
          {{"samson", "regstack"},
           seed % 2 == 0 ? "regstack.int.registers=4" : "regstack.address.registers=5"}}) {
        const Outcome outcome = platform.run(program, {}, {setting});
        INFO(setting << "\n" << outcome.err);
        CHECK(outcome.out == expected);
    }
}

} // namespace
} // namespace callsim::testing
