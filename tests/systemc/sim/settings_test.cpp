#include "callsim/sim/settings.hpp"
#include "callsim/testing/catch.hpp"

using namespace callsim;
using Catch::Contains;

namespace {

constexpr NumberSetting waits{"memory.wait_states", 2, 0, 255, "cycles", ""};
constexpr FlagSetting run_ahead{"sim.run_ahead", true, ""};
const ChoiceSetting model{"memory.model", "sram", {"sram", "dram"}, ""};

} // namespace

TEST_CASE("a text setting keeps its letter case") {
    constexpr TextSetting flags{"gcc.flags", "-O0", ""};
    Settings settings{flags};
    CHECK(settings.get(flags) == "-O0");
    settings.set("gcc.flags", "-O2 -DName=Value");
    CHECK(settings.get(flags) == "-O2 -DName=Value");
}

TEST_CASE("settings start at their defaults and take text in either case") {
    Settings settings{waits, run_ahead, model};
    CHECK(settings.get(waits) == 2);
    CHECK(settings.get(run_ahead));
    CHECK(settings.get(model) == "sram");

    settings.set("Memory.Wait_States", "0x1F");
    settings.set("sim.run_ahead", "False");
    settings.set("memory.model", "DRAM");
    CHECK(settings.get(waits) == 31);
    CHECK_FALSE(settings.get(run_ahead));
    CHECK(settings.get(model) == "dram");
}

TEST_CASE("an unknown setting gets a suggestion") {
    Settings settings{run_ahead, waits, model};
    const auto* typed =
        GENERATE("memory.waitstates", "memory.waits", "wait_states", "mem.wait_state");
    CHECK_THROWS_WITH(settings.set(typed, "1"), Contains("did you mean \"memory.wait_states\""));
}

TEST_CASE("a value out of range is refused with the range") {
    Settings settings{waits, run_ahead, model};
    const auto* text = GENERATE("256", "-1", "1.5", "", "0o8", "99999999999999999999999");
    CHECK_THROWS_WITH(settings.set("memory.wait_states", text), Contains("0 to 255 cycles"));
    CHECK_THROWS_WITH(settings.set("sim.run_ahead", text), Contains("true or false"));
    CHECK_THROWS_WITH(settings.set("memory.model", text), Contains("sram or dram"));
}

TEST_CASE("numbers are decimal unless they say otherwise") {
    CHECK(parse_number("0100") == 100U);
    CHECK(parse_number("0o100") == 64U);
    CHECK(parse_number("0x100") == 256U);
    CHECK_FALSE(parse_number("0x"));
}
