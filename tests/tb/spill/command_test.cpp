#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"
#include "callsim/toolchain/support/files.hpp"

#include <nlohmann/json.hpp>

using namespace callsim;
using Catch::Contains;

namespace {

struct SpillCommand {
    ScratchFolder folder;
    std::string text = "call A 7\ncall B 8\ncall C 3\nret\nret\nret\n";

    [[nodiscard]] testing::Outcome run(std::vector<std::string> words) const {
        words.insert(words.begin(), {CALLSIM_PROGRAM, "spill", folder.write("abc.trace", text),
                                     "--stats", folder / "stats.json"});
        return testing::run_program(words);
    }

    [[nodiscard]] nlohmann::json statistics(const std::vector<std::string>& words) const {
        REQUIRE(run(words).status == 0);
        return nlohmann::json::parse(read_file(folder / "stats.json"));
    }
};

} // namespace

TEST_CASE_METHOD(SpillCommand, "spill prices the words and episodes, beside the optimum") {
    const auto json = statistics({"--registers", "16", "--policy", "block", "--block", "4",
                                  "--impl", "both", "--word-cost", "3", "--episode-cost", "10"});
    CHECK(json["spilled"] == 4);
    CHECK(json["filled"] == 4);
    CHECK(json["spill_episodes"] == 1);
    CHECK(json["fill_episodes"] == 1);
    CHECK(json["cost"] == 8 * 3 + 2 * 10);
    CHECK(json["optimum"] == 4 * 3 + 2 * 10);
}

TEST_CASE_METHOD(SpillCommand, "a range of registers gives the curve from the largest frame on") {
    const auto curve = statistics({"--registers", "4..18"})["curve"];
    REQUIRE(curve.size() == 11);
    for (const auto& point : curve) {
        CHECK(point["spilled"] == 18 - point["registers"].get<int>());
    }
}

TEST_CASE_METHOD(SpillCommand, "a skipped store costs nothing") {
    text = "call A 4\ncall B 4\nret\ncall B 4\nret\nret\n";
    const auto json = statistics({"--registers", "4", "--set", "regstack.skip_unchanged=true",
                                  "--set", "regstack.word_cycles=5"});
    CHECK(json["skipped_stores"] == 4);
    CHECK(json["cost"] == 12 * 4);
    CHECK(json["stall_cycles"] == 12 * 5 + 4);
}

TEST_CASE_METHOD(SpillCommand, "one waveform holds the line of the trace, the model and the RTL") {
    REQUIRE(run({"--impl", "both", "--wave", folder / "w.vcd"}).status == 0);
    CHECK_THAT(read_file(folder / "w.vcd"),
               Contains(" line ") && Contains(" bottom ") && Contains(" bottom_q "));
}

TEST_CASE_METHOD(SpillCommand, "bad options end with status 2 and say what to mend") {
    using Words = std::vector<std::string>;
    const auto [words, message] = GENERATE(table<Words, std::string>({
        {Words{"--registers", "7"}, "abc.trace:2: error: a frame of 8 words does not fit 7"},
        {Words{"--registers", "32..4"}, "a rising range"},
        {Words{"--registers", "257"}, "from 2 to 256"},
        {Words{"--policy", "eager"}, "flush or restore or lazy"},
        {Words{"--block", "0"}, "1 to 256"},
        {Words{"--impl", "rtl", "--policy", "flush"}, "only the model"},
        {Words{"--impl", "rtl", "--set", "regstack.rtl=absent.sv"}, "absent.sv: error"},
        {Words{"--set", "regstack.rtl_flags=-DFAST"}, "needs regstack.impl to be rtl or both"},
        {Words{"--word-cost", "99999999999"}, "a cost is at most"},
        {Words{"--set", "regstack.low_watermark=90"}, "must not be above"},
    }));
    const testing::Outcome outcome = run(words);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, Contains(message));
    CHECK(!std::filesystem::exists(folder / "stats.json"));
}

TEST_CASE_METHOD(SpillCommand, "a trace longer than any other input may be streams") {
    const auto replay = [this](const std::string& trace) {
        return testing::run_program(
            {"bash", "-c", trace + R"( | "$0" spill /dev/stdin --registers 4 --stats "$1")",
             CALLSIM_PROGRAM, folder / "s.json"});
    };
    const std::string calls = "{ echo call main 3; yes $'call " + std::string(300, 'f') +
                              R"( 2\r\nret\r' | head -n 500000; )";
    REQUIRE(replay(calls + "}").status == 0);
    const auto replayed = nlohmann::json::parse(read_file(folder / "s.json"));
    CHECK(replayed["calls"] == 250'001);
    CHECK(replayed["filled"] == 250'000);
    CHECK_THAT(replay(calls + "echo oops; }").err, Catch::StartsWith("/dev/stdin:500002: error"));
    CHECK_THAT(replay(R"(yes | tr -d '\n')").err, Contains("longer than the limit"));
}
