#include "command.hpp"

namespace callsim::testing {
namespace {

using Catch::Contains;

const std::string marked_call = example("pdp11/timed/mark-jmp.mac");

TEST_CASE("every machine lists the routine of a call") {
    const auto [machine, name, step] = GENERATE(table<std::string, std::string, std::string>({
        {"pdp11", "jsr", "pc <- latch"},
        {"samson", "call", "W  call         write stack line [fp + 8] <- windows"},
        {"i8086", "CALL", "loader"},
        {"x86-32", "enter", "   11  frame         microcode (not published)\n"},
        {"x86-64", "RET", "ret: 5 clocks\n    1  return        pop the return address\n"},
    }));
    CHECK_THAT(run_callsim({"microcode", name, "--machine", machine}).out, Contains(step));
    check_refused({"microcode", "CALK", "--machine", machine}, "did you mean");
}

TEST_CASE("every example of a wide x86 instruction runs") {
    const Outcome all =
        run_callsim({"microcode", "all", "--machine", GENERATE("x86-32", "x86-64")});
    CHECK(all.status == 0);
    CHECK_THAT(all.out, Contains("\nleave: 5 clocks\n") && Contains("\nrep movs") &&
                            Contains("\nshlx ") && !Contains("faults"));
}

TEST_CASE("a routine is written out, edited and run, and the statistics say so") {
    const ScratchFolder folder;
    REQUIRE(run_callsim({"microcode", "MARK", "-o", folder / "mark.ucode"}).status == 0);
    const auto statistics_with = [&](const std::string& text) {
        const Outcome outcome = run_callsim({"run", marked_call, "--stats", folder / "s.json",
                                             "--microcode", folder.write("my.ucode", text)});
        INFO(outcome.err);
        REQUIRE(outcome.status == 0);
        return json_in(folder / "s.json");
    };
    std::string text = read_file(folder / "mark.ucode");
    const nlohmann::json same = statistics_with(text);
    CHECK(same["cycles"] == 269);
    CHECK(same["accuracy"] == "none is claimed: the run used a user's microcode");
    CHECK(same["microcode"]["routines"] == nlohmann::json{"mark"});

    const std::string needless = "    out <- 2n\n";
    const nlohmann::json edited = statistics_with(text.erase(text.find(needless), needless.size()));
    CHECK(edited["cycles"] == 266);
    CHECK(edited["microcode"]["hash"] != same["microcode"]["hash"]);
    CHECK_THAT(run_callsim({"diff", folder.write("same.json", same.dump()), folder / "s.json"}).out,
               Contains("\nmicrocode "));

    CHECK(statistics_with("\xEF\xBB\xBFMACHINE\tPDP11\r\n\r\nRoutine MARK # Возврат\r\n"
                          "\tSP<-PC+2N\r\n\tPC <- R5;\r\n\tREAD[SP] ;SP <- SP + 0x2\r\n\f\r\n"
                          "\tR5 <- DATA\r\n\tfetch [ pc ]; pc <- pc + 2.")["cycles"] == 266);

    check_refused(
        {"run", marked_call, "--microcode", folder / "my.ucode", "--trace", folder / "my.ucode"},
        "input");
}

TEST_CASE("writing a routine out again never loses its edits") {
    const ScratchFolder folder;
    for (int time = 0; time < 2; ++time) {
        CHECK(run_callsim({"microcode", "MARK", "-o", folder / "mark.ucode"}).status == 0);
    }
    const std::string edited = read_file(folder / "mark.ucode") + "# mine\n";
    check_refused({"microcode", "MARK", "-o", folder.write("mark.ucode", edited)}, "would be lost");
    CHECK(read_file(folder / "mark.ucode") == edited);
}

TEST_CASE("a microcode file that is malformed, too large or for another machine is refused") {
    const auto times = [](int count, const std::string& text) {
        std::string all;
        while (count-- > 0) {
            all += text;
        }
        return all;
    };
    const std::string start = "machine pdp11\nroutine mark\n";
    const auto [text, message] = GENERATE_COPY(table<std::string, std::string>({
        {"", ":1: error: there is no routine"},
        {"routine mark\n", ":1: error: microcode starts with the line \"machine pdp11\""},
        {"machine samson\n", ":1: error: this microcode is for \"samson\""},
        {"machine pdp11\nnothing\n", ":2: error: steps follow a line"},
        {start, ":2: error: \"mark\" has no steps"},
        {start + "nothing\nroutine MARK\n", ":4: error: \"MARK\" is defined twice"},
        {start + "nothing\nx:\n", ":4: error: no step follows the label"},
        {start + "x: nothing\nX: nothing\n", ":4: error: a step has one label"},
        {start + "; a remark\n", ":3: error: \";\" stands between two orders; a comment starts"},
        {start + "if zero goto x\n", ":3: error: a condition ends with"},
        {start + "opcode 7000\n", ":3: error: only a new \"instruction\""},
        {start + times(200, "a"), ":3: error: a name or an order has at most 120"},
        {start + times(13, "nothing;"), ":3: error: a step has at most 12"},
        {start + times(5000, "nothing\n"), ":4099: error: a file has at most 4096"},
        {start + times(500, "nothing\n") + "fetch [pc]",
         ":2: error: the control store has room for"},
    }));
    const ScratchFolder folder;
    check_refused({"run", marked_call, "--microcode", folder.write("a.ucode", text)},
                  "a.ucode" + message);
}

TEST_CASE("only some machines take a user's microcode") {
    const ScratchFolder folder;
    check_refused({"microcode", "CALL", "--machine", "i8086", "-o", folder / "a"},
                  "the microcode of i8086 cannot be edited; that of these can: pdp11 samson");
    check_refused({"microcode", "MARC", "-o", folder / "a"}, "did you mean \"MARK\"");
    CHECK(!exists(folder / "a"));
}

} // namespace
} // namespace callsim::testing
