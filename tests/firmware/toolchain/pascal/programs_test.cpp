// Compiled programs, on every machine and under every convention.

#include "callsim/loaders/loaders.hpp"
#include "callsim/run/program.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/toolchain/image/formats.hpp"

#include "platforms.hpp"

#include <fmt/format.h>

#include <set>

namespace callsim::testing {
namespace {

std::filesystem::path benchmark(const std::string& name) {
    return source_file("firmware/programs/pascal/" + name + ".pas");
}

std::filesystem::path feature_program(const std::string& name) {
    return source_file("tests/firmware/toolchain/pascal/programs/" + name + ".pas");
}

TEST_CASE("the suite prints what Free Pascal prints") {
    const auto program =
        benchmark(GENERATE("fib", "ackermann", "tak", "hanoi", "quicksort", "queens", "man-or-boy",
                           "evaluator", "leaf-loop", "nesting"));
    check_everywhere(program, free_pascal_output(program));
}

TEST_CASE("the larger programs print what Free Pascal prints") {
    const auto program =
        benchmark(GENERATE("btree", "kalah", "lisp", "optimizer", "timeshare", "typesetter"));
    check_everywhere(program, free_pascal_output(program));
}

TEST_CASE("man-or-boy gives Knuth's numbers") {
    check_everywhere(benchmark("man-or-boy"), "   1   0  -2   0   1   0   1  -1 -10 -30 -67\n");
}

TEST_CASE("the language's features work as in Free Pascal, however they are compiled") {
    const auto program =
        feature_program(GENERATE("arithmetic", "structures", "procedures", "files"));
    const std::string expected = free_pascal_output(program);
    check_everywhere(program, expected);
    check_everywhere(program, expected, {}, {"compiler.checks=false"});
    check_everywhere(program, expected, {}, {"compiler.optimize=0"});
}

TEST_CASE("input is read as in Free Pascal, whatever ends its lines") {
    const auto program = feature_program("reading");
    const std::string expected = free_pascal_output(program, " 12\n-5\n+7 x\nab c\n\nd\n");
    check_everywhere(program, expected, " 12\r\n-5\r\n+7 x\r\nab c\r\n\r\nd");
}

TEST_CASE("reals are computed, read and written as in Free Pascal") {
    const auto program = feature_program("reals");
    const std::string input = "3 -0.125\n6.02e23 1E-7\n";
    const std::string expected = free_pascal_output(program, input);
    for (const Platform& platform : {Platform{"samson", "regstack"},
                                     {"s360", "display"},
                                     {"i8086", "pascal"},
                                     {"x86-32", "cdecl"}}) {
        INFO(platform.name());
        CHECK(platform.run(program, input).out == expected);
    }
}

TEST_CASE("the least integer can be read, and no lesser one") {
    const std::string source =
        "var i: integer; begin read(i); write(i = -maxint - 1); read(i) end.";
    for (const auto& [machine, convention, least] :
         {std::tuple{"pdp11", "jsr", "-3276"}, {"s360", "display", "-214748364"}}) {
        const Outcome outcome =
            Platform{machine, convention}.run_text(source, fmt::format("{0}8 {0}9", least));
        CHECK(outcome.out == " true");
        CHECK(outcome.status == 1);
    }
}

TEST_CASE("the heap joins freed neighbours, in a .p file that writes arrows as at signs") {
    const ScratchFolder folder;
    const auto program = folder.write("heap.p", R"(
        type link = @small; small = record next: link; rest: array [1..99] of integer end;
             large = array [1..9000] of integer;
        var all, one: link; big: @large; i, round: integer;
        begin
          for round := 1 to 3 do begin
            all := nil;
            for i := 1 to 100 do begin new(one); one@.next := all; all := one end;
            while all <> nil do begin one := all; all := all@.next; dispose(one) end;
            new(big); big@[9000] := round; write(big@[9000]:2); dispose(big)
          end
        end.)");
    check_everywhere(program, " 1 2 3");
}

TEST_CASE("a variadic procedure gets its arguments and their count") {
    // The sum of 3 i + 31 for i up to 200 is 66,500, which is 964 modulo 4,096.
    check_everywhere(benchmark("formatter"), "no values\n19 + 23 = 42\nok, total 964, then ?\n");
}

TEST_CASE("coroutines keep their own stacks") {
    // A ruler of height h has 2^h - 1 marks, which add up to 2^(h+1) - h - 2.
    check_everywhere(benchmark("producer-consumer"), "1023 items add up to 2036\n");
}

TEST_CASE("a long procedure, a far goto and a call with many arguments work") {
    std::string parameters = "a0";
    std::string arguments = "0";
    std::string body;
    for (int i = 1; i < 40; ++i) {
        parameters += fmt::format(", a{}", i);
        arguments += fmt::format(", n + {}", i);
        body += fmt::format("s := (s * 3 + a{}) mod 1000; if s = 7 then goto 2;\n", i);
    }
    const ScratchFolder folder;
    const auto program = folder.write(
        "long.pas", fmt::format("program long(output); label 1; var n: integer;\n"
                                "function f({0}: integer): integer; label 2; var s, k: integer;\n"
                                "begin s := a0; for k := 1 to 3 do begin {2}{2}{2}{2} end;\n"
                                "2: f := s; if n = 9 then goto 1 end;\n"
                                "begin for n := 1 to 20 do write(f({1})); 1: writeln end.",
                                parameters, arguments, body));
    check_everywhere(program, free_pascal_output(program));
}

TEST_CASE("a failed check ends the run, and names its cause and its line") {
    const auto [statement, cause] = GENERATE(table<std::string, std::string>({
        {"i := maxint; i := i + 1", "overflow"},
        {"i := -maxint; i := i - 2", "overflow"},
        {"i := maxint div 2 + 1; i := i * 2", "overflow"},
        {"i := maxint div 100; i := i * i", "overflow"},
        {"i := 0; i := 1 div i", "division by zero"},
        {"i := -1; i := 1 mod i", "mod is not positive"},
        {"i := 10; d := i", "out of range"},
        {"i := 10; s := [i]", "out of range"},
        {"i := 0; a[i] := 1", "index is out of range"},
        {"i := 4; i := a[i]", "index is out of range"},
        {"p := nil; p^[1] := 1", "nil pointer"},
        {"i := 3; case i of 1: ; 2: end", "no label"},
        {"deep", "stack"},
        {"repeat new(p) until false", "heap is full"},
        {"i := 0; write(1 / i)", "division by zero"},
        {"i := -1; write(sqrt(i))", "fault"},
        {"i := 0; write(ln(i))", "fault"},
        {"i := 1000; write(exp(i))", "fault"},
        {"i := 9; write(trunc(i * 1e30))", "fault"},
        {"read(i)", "end of the input"},
        {"transfer(newcoroutine(idle, 500))", "coroutine"},
    }));
    const std::string source =
        "type big = array [1..4000] of integer;\n"
        "var i: integer; d: 0..9; s: set of 0..9; a: array [1..3] of integer; p: ^big;\n"
        "procedure idle; begin end; procedure deep; var b: big; begin b[1] := 0; deep end;\n"
        "begin write('a');\n" +
        statement + ";\nwrite('b') end.";
    const bool is_on_its_line = statement.starts_with("i :=") &&
                                statement.find("s :=") == std::string::npos &&
                                statement.find("write") == std::string::npos;
    for (const Platform& platform : platforms()) {
        const Outcome outcome = platform.run_text(source);
        INFO(statement << " on " << platform.name());
        CHECK(outcome.status == 1);
        CHECK(outcome.out == "a");
        CHECK_THAT(outcome.err, Catch::Contains(cause));
        CHECK_THAT(outcome.err, Catch::Contains(is_on_its_line ? "test.pas:5" : ""));
    }
}

TEST_CASE("without checks an overflow wraps") {
    const ScratchFolder folder;
    check_everywhere(
        folder.write("wrap.pas",
                     "var i: integer; begin i := maxint; i := i + 2; write(i = -maxint) end."),
        " true", {}, {"compiler.checks=false"});
}

TEST_CASE("phases, frames and source lines travel in the ELF file") {
    for (const Platform& platform : platforms()) {
        INFO(platform.name());
        const Program program =
            prepare_program({.path = benchmark("evaluator"),
                             .machine = platform.machine,
                             .assignments = {"compiler.convention=" + platform.convention}});
        CHECK_THAT(program.listing, Catch::Contains("factor := expression;"));
        const ScratchFolder folder;
        const Image image =
            load_image(folder.write("a.elf", encode_image(program.image, "a.elf")), {});
        CHECK(image.notes == program.image.notes);
        std::set<std::string> notes;
        for (const Image::Note& note : image.notes) {
            notes.insert(note.kind + " " + note.text);
            if (note.text == "factor" && note.kind == "procedure") {
                CHECK_THAT(image.source_of(note.address).value_or(""),
                           Catch::EndsWith("evaluator.pas:29"));
            }
        }
        for (const char* note : {"phase arguments", "phase linkage", "phase outer", "slot position",
                                 "procedure factor", "library writeinteger"}) {
            CHECKED_ELSE(notes.contains(note)) {
                FAIL(note);
            }
        }
    }
}

} // namespace
} // namespace callsim::testing
