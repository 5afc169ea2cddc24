#include "callsim/spill/trace.hpp"
#include "callsim/testing/catch.hpp"

using callsim::spill::parse_trace;

TEST_CASE("a trace reads the same however it was typed or saved") {
    const std::string text =
        GENERATE(as<std::string>{}, "call A 7\rcall B 16\rret\r", "call A 7\ncall b#2 16\nret\n",
                 "call A 7\r\ncall B 16\r\nret\r\n", "\uFEFFcall A 7\ncall B 16\nret",
                 "call A 7\n\f\ncall B 16\nret\x1A", "\tCALL\tA\t7 \n\n  Call B 0x10\n \nRET\n\n",
                 "# a title\ncall A 7 # outer\ncall Б 16 ; inner\nret\n");
    const auto trace = parse_trace("t", text);
    REQUIRE(trace.events.size() == 3);
    CHECK(trace.events[0].words == 7);
    CHECK(trace.events[1].words == 16);
    CHECK(trace.events[2].words == 0);
    CHECK(trace.peak_words == 23);
}

TEST_CASE("a bad line is reported with its place") {
    const auto [text, message] = GENERATE(table<std::string, std::string>({
        {"call A 1\n\njump A\n", "t:3: error: \"jump\" is not an event"},
        {"# nothing\n", "t: error: the trace holds no call"},
        {"call A 1\r\n\r\ncall\r\n", "t:3: error: a call is written"},
        {"call A\n", "t:1: error: a call is written"},
        {"call A 1 2\n", "t:1: error: a call is written"},
        {"call A 0\n", "t:1: error: a frame has 1 to 256 words, not \"0\""},
        {"call A -3\n", "not \"-3\""},
        {"call A 4294967297\n", "not \"4294967297\""},
        {"call A 1\nret A\n", "t:2: error: \"A\" follows \"ret\""},
        {"call A 1\nret\nret\n", "t:3: error: this return has no call"},
    }));
    CHECK_THROWS_WITH(parse_trace("t", text), Catch::Contains(message));
}
