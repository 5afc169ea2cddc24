// Turbo Pascal's features, and the choice of the dialect.

#include "callsim/testing/catch.hpp"

#include "platforms.hpp"

namespace callsim::testing {
namespace {

const Platform any_platform{"samson", "regstack"};

TEST_CASE("Turbo's features work as in Free Pascal") {
    const std::string name = GENERATE("strings", "integers", "statements", "modern");
    const auto program =
        source_file("tests/firmware/toolchain/pascal/programs/turbo-" + name + ".pas");
    const std::string input = "a whole line\n-2000000000 2.5\n";
    check_everywhere(program, free_pascal_output(program, input, {"-Mtp"}), input);
}

TEST_CASE("the dialect is the setting's, or else the source's") {
    const auto [source, setting, output] = GENERATE(table<std::string, std::string, std::string>({
        {"begin write(1, true) end.", "auto", "          1 true"},
        {"begin write(1, true) end.", "turbo", "1TRUE"},
        {"{$mode tp} begin write(1) end.", "auto", "1"},
        {"{$mode tp} begin write(1) end.", "iso", "          1"},
        {"begin write(1, $10) end.", "auto", "116"},
        {"var i: integer; begin write(1); inc(i) end.", "auto", "1"},
        {"var inc, string: integer; begin inc := 1; write(inc) end.", "auto", "          1"},
        {"uses crt; begin clrscr; textcolor(red); write(-7 mod 2); readkey end.", "auto", "-1"},
    }));
    const Outcome outcome = any_platform.run_text(source, {}, {"compiler.dialect=" + setting});
    INFO(source << outcome.err);
    CHECK(outcome.out == output);
}

TEST_CASE("a feature of Turbo's is refused in a program that must be standard") {
    CHECK_THAT(any_platform.run_text("begin write($10) end.", {}, {"compiler.dialect=iso"}).err,
               Catch::Contains("test.pas:1:13: error: standard Pascal has no hexadecimal numbers"));
}

TEST_CASE("where Free Pascal would print something else, there is a message") {
    const auto [source, message] = GENERATE(table<std::string, std::string>({
        {"begin randomize end.", "warning: randomize does nothing"},
        {"var e: extended; begin end.", "is computed as a real"},
        {"begin write(sin(pi):5:1) end.", "may get another sign"},
        {"begin write(pi) end.", "may print other digits"},
        {"var s: ansistring; begin repeat s := s + 'x' until false end.", "255"},
        {"{$R+} var b: byte; begin b := 255; inc(b) end.", "out of range"},
    }));
    CHECK_THAT(any_platform.run_text(source).err, Catch::Contains(message));
}

} // namespace
} // namespace callsim::testing
