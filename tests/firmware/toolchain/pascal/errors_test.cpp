// What the compiler refuses, and how it says so.

#include "callsim/run/program.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/toolchain/support/input_error.hpp"

namespace callsim::testing {
namespace {

Program compiled(const std::string& source, const std::string& machine = "pdp11",
                 const std::vector<std::string>& settings = {}) {
    return prepare_program({.path = "t.pas", .machine = machine, .assignments = settings},
                           [&](const auto& /*path*/) { return source; });
}

std::string error_of(const std::string& source, const std::string& machine = "pdp11",
                     const std::vector<std::string>& settings = {}) {
    try {
        compiled(source, machine, settings);
        return "no error";
    } catch (const InputError& error) {
        return error.what();
    }
}

std::string times(std::size_t count, const std::string& text) {
    std::string result;
    for (; count != 0; --count) {
        result += text;
    }
    return result;
}

TEST_CASE("a mistake is reported with its line and column") {
    CHECK(error_of("var i: integer;\nbegin\n  i := 'x'\nend.") ==
          "t.pas:3:8: error: expected integer, not char");
    const auto [source, message] = GENERATE(table<std::string, std::string>({
        {"", "1:1: error: the file has no main program"},
        {"begin x := 1 end.", "1:7: error: \"x\" is not declared"},
        {"begin end", "expected \".\""},
        {"begin { end.", "1:7: error: this comment is never closed"},
        {"begin write('a) end.", "string is not closed"},
        {"var a, a: char; begin end.", "already declared"},
        {"begin write(40000) end.", "more than maxint, which is 32767 on pdp11"},
        {"var s: semaphore; begin end.", "no processes"},
        {"program p(f); var f: text; begin end.", "no external files"},
        {"uses graph; begin end.", "1:6: error: this dialect of Pascal has no graphics"},
        {"uses mine; begin end.", "no unit \"mine\""},
        {"unit u; interface implementation end.", "no units of a program's own"},
        {"type t = object end; begin end.", "no objects and classes"},
        {"var s: string; f: text; begin assign(f, s) end.", "no files on a disk"},
        {"var s: string[256]; begin end.", "from 1 to 255 characters"},
        {"var b: byte; begin break end.", "stands in no loop"},
        {"const a: array [1..2] of byte = (1); begin end.", "takes 2 values"},
        {"{$ifdef x} begin end.", "has no {$endif}"},
        {"{$mode tp} {$i other.inc} begin end.", "no included files"},
        {"var i: integer; procedure p; begin i := 0 end; begin for i := 1 to 2 do p end.",
         "controls a for statement, so \"p\" may not change it"},
        {"var i: integer; begin for i := 1 to 2 do read(i) end.", "controls a for statement"},
        {"var s: set of 0..256; begin end.", "limited to 0..255"},
        {"var s: packed array [1..3] of char; begin s := 'ab' end.", "a string of 3 characters"},
        {"procedure p(a: char); begin end; begin p end.", "takes 1 argument"},
        {"procedure p(var a: char); begin end; begin p('a') end.", "expected a variable"},
        {"procedure p; forward; begin end.", "never given a body"},
        {"procedure p(procedure q); begin end; procedure r(c: char); begin end; begin p(r) end.",
         "heading"},
        {"function f: char; begin end; begin f := 'a' end.", "only inside it"},
        {"var i: integer; begin for i := 1 to 2 do i := 3 end.", "controls a for statement"},
        {"label 1; begin goto 1 end.", "no statement has the label 1"},
        {"label 1; begin goto 1; while true do begin 1: end end.", "into a structured statement"},
        {"begin case 1 of 1: ; 1: end end.", "already has a label"},
    }));
    CHECK_THAT(error_of(source), Catch::Contains(message));
}

TEST_CASE("a file as people save it compiles to the same code") {
    const Image clean = compiled("program p(output);\nbegin\nwriteln('a')\nend.\n").image;
    const std::string source = GENERATE(
        "\xEF\xBB\xBFPROGRAM P;\r\n\tBEGIN // \xD0\xB4\xD0\xB0\r\n\r\nWriteLn('a') END.\r\n\x1A",
        "(* \xE4\xE0\f *) begin\rwriteln('a'); { \\\n} end. and notes that aren't Pascal");
    CHECK(compiled(source).image.segments[0].bytes == clean.segments[0].bytes);
}

TEST_CASE("MARK counts 63 argument words, hidden ones included") {
    const auto call_with = [](std::size_t count) {
        return "procedure o; procedure p(v: integer...); begin end;\nbegin p(1" +
               times(count - 1, ",1") + ") end; begin o end.";
    };
    const std::string convention = GENERATE("mark-jmp", "mark-rts");
    CHECK(error_of(call_with(62), "pdp11", {"compiler.convention=" + convention}) == "no error");
    CHECK_THAT(error_of(call_with(63), "pdp11", {"compiler.convention=" + convention}),
               Catch::StartsWith("t.pas:2:7: error: this call passes 64 words"));
    CHECK(error_of(call_with(63)) == "no error");
}

TEST_CASE("a program too big for its machine is refused") {
    const std::string source = GENERATE(
        std::string{"var a: array [integer] of char; begin end."},
        std::string{"var a, b: array [1..20000] of integer; begin end."},
        std::string{"procedure p; var a, b: array [1..20000] of integer; begin end; begin end."},
        "var a: array [1..28000] of integer; begin " + times(200, "a[1] := 7;") + " end.",
        "var i: integer; begin " + times(15'000, "i := i * i;") + " end.");
    CHECK_THAT(error_of(source), Catch::Contains("too big for pdp11"));
}

TEST_CASE("nesting past the limit is refused") {
    constexpr std::size_t deep = 50'000;
    const std::string source =
        GENERATE_COPY("begin write(" + times(deep, "(") + "1" + times(deep, ")") + ") end.",
                      "var i: integer; begin i := i" + times(deep, "+i") + " end.",
                      "type p = ^p; var q: p; begin q := q" + times(deep, "^") + " end.",
                      times(deep, "begin ") + times(deep, "end ") + ".",
                      "type t = " + times(deep, "array [1..1] of "),
                      "procedure p" + times(deep, "(procedure q"), times(deep, "procedure p; "));
    CHECK_THAT(error_of(source), Catch::Contains("nesting") && Catch::Contains("limited to"));
}

} // namespace
} // namespace callsim::testing
