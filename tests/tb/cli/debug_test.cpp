#include "command.hpp"

#include <regex>

namespace callsim::testing {
namespace {

using Catch::Contains;

const std::string counting = "var total: integer;\n"
                             "procedure add(n: integer);\n"
                             "begin\n"
                             "  total := total + n\n"
                             "end;\n"
                             "begin total := 0; add(5); add(6); add(0); write(total:1) end.\n";

std::vector<std::uint64_t> cycles_in(const std::string& text) {
    const std::regex cycle{R"(cycle (\d+),)"};
    std::vector<std::uint64_t> all;
    for (std::sregex_iterator match{text.begin(), text.end(), cycle}, end; match != end; ++match) {
        all.push_back(std::stoul(match->str(1)));
    }
    return all;
}

TEST_CASE("the debugger steps and stops on every machine, and changes no cycle") {
    const ScratchFolder folder;
    const std::string machine = GENERATE("pdp11", "samson", "s360", "i8086", "x86-32", "x86-64");
    const Words program = {folder.write("a.pas", counting), "--machine", machine};
    const auto run = [&](const std::string& command, const std::string& input) {
        return run_callsim({command, program[0], program[1], program[2]}, input);
    };
    const Outcome outcome =
        run("debug", "step 2\r\nCYCLE\ncycle 7 # a remark\n\nbreak add\rc\rc\nstack\n"
                     "delete\nbreak :4\nc\nregisters\nfinish\ncall\nnext\ndelete\nc");
    INFO(outcome.out << outcome.err);
    CHECK(outcome.status == 0);
    const std::vector<std::uint64_t> cycles = cycles_in(outcome.out);
    REQUIRE(cycles.size() == 10);
    CHECK(std::ranges::adjacent_find(cycles, std::greater_equal{}) == cycles.end());
    CHECK(cycles[2] == cycles[1] + 1);
    CHECK(cycles[3] == cycles[2] + 7);
    CHECK_THAT(
        outcome.out,
        Catch::Matches(R"([^]*(breakpoint: cycle \d+, in add,[^]*){3}a\.pas:4\)[^]*\n11\n[^]*)"));
    const std::string summary = run("run", "").err;
    const std::size_t last_line = summary.rfind('\n', summary.size() - 2) + 1;
    CHECK_THAT(outcome.out,
               Contains("over after " +
                        summary.substr(last_line, summary.find(',', last_line) - last_line)));
}

TEST_CASE("a watchpoint shows the old and new values, and memory is in the machine's words") {
    const ScratchFolder folder;
    const auto [machine, change, word] = GENERATE(table<std::string, std::string, std::string>({
        {"pdp11", "000005 -> 000013", ": 000013\n"},
        {"samson", "00000005 -> 0000000B", ": 0000000B\n"},
        {"i8086", "0005 -> 000B", ": 000B\n"},
    }));
    CHECK_THAT(run_callsim({"debug", folder.write("a.pas", counting), "--machine", machine},
                           "watch total\nc\nc\nm total 1\n")
                   .out,
               Contains(change) && Catch::EndsWith(word));
    CHECK_THAT(run_callsim({"debug", example("s360/bal.bal")}, "memory $r15 1").out,
               Catch::EndsWith(": 90ECD00C\n"));
}

TEST_CASE("a script ends at its first mistake, which is named with its line") {
    const auto [command, cause] = GENERATE(table<std::string, std::string>({
        {"regs", "did you mean \"registers\""},
        {"break SUMM", "did you mean \"SUM\""},
        {"break :1", "has no code"},
        {"step 0", "not a count"},
        {"watch", "watch PLACE"},
        {"watch 0o170000", "no memory"},
    }));
    const Outcome outcome =
        run_callsim({"debug", example("pdp11/jsr.mac")}, "step\n" + command + "\ncontinue\n");
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, Catch::StartsWith("standard input:2: error: ") && Contains(cause));
    check_refused({"debug", example("pdp11/jsr.mac"), "--gdb", "0"}, "only x86-32 and x86-64");
}

TEST_CASE("gdb sets breakpoints and watchpoints, changes a register, and sees the exit") {
    const ScratchFolder folder;
    folder.write("a.c", "int total;\nint add(int n) { total += n; return total; }\n"
                        "int main(void) { add(5); return add(6); }\n");
    const std::string machine = GENERATE("x86-32", "x86-64");
    const Outcome outcome =
        run_script(folder, "gdb=" + oracle("gdb", "gdb").string() + "; machine=" + machine + R"sh(
        "$0" build a.c --machine $machine -o a.elf || exit
        mkfifo said
        timeout 60 "$0" debug a.elf --gdb 0 2>said &
        exec 3<said && read -r line <&3
        "$gdb" -nx -batch -ex "${line#*: }" -ex 'break add' -ex continue -ex backtrace -ex delete \
            -ex 'watch total' -ex continue -ex continue -ex delete -ex 'monitor stack' \
            -ex stepi -ex finish -ex 'set $eax = 7' -ex continue a.elf 2>&1
        wait $!)sh");
    INFO(outcome.out << outcome.err);
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.out, Contains("Breakpoint 1, add (n=5) at") && Contains("in main () at") &&
                                Contains("Old value = 5\nNew value = 11") &&
                                Contains("return address") && Contains("exited with code 07"));
}

TEST_CASE("gdb reads the variables and frames of optimised C, and the program runs on without it") {
    const ScratchFolder folder;
    folder.write("a.c", "#include <stdio.h>\nstruct { int a; double b; } pair = {1, 2.5};\n"
                        "__attribute__((noipa)) int down(int n) { return n ? down(n - 1) * pair.a "
                        "^ 1 : puts(\"end\"); }\n"
                        "int main(void) { down(2); }\n");
    const std::string machine = GENERATE("x86-32", "x86-64");
    const Outcome outcome =
        run_script(folder, "gdb=" + oracle("gdb", "gdb").string() + "; machine=" + machine + R"sh(
        "$0" build a.c --machine $machine --set gcc.flags=-O2 -o a.elf || exit
        mkfifo said
        timeout 60 "$0" debug a.elf --gdb 0 2>said >printed &
        exec 3<said && read -r line <&3
        "$gdb" -nx -batch -ex "${line#*: }" -ex 'break puts' -ex continue -ex backtrace \
            -ex 'print pair' -ex detach a.elf 2>&1
        wait $!)sh");
    INFO(outcome.out << outcome.err);
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.out, Contains("in down (n=") && Contains("in main () at") &&
                                Contains("{a = 1, b = 2.5}"));
    CHECK(read_file(folder / "printed") == "end\n");
}

} // namespace
} // namespace callsim::testing
