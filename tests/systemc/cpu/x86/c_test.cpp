#include "callsim/run/statistics.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"
#include "callsim/toolchain/image/formats.hpp"

#include "programs.hpp"

namespace callsim::x86 {

TEST_CASE("our minimal C library prints what the host's does") {
    const std::string source = testing::source_file("tests/systemc/cpu/x86/library_tour.c");
    const std::string input = "  -12 ff word\n9000000000\nlast line";
    const testing::ScratchFolder folder;
    REQUIRE(testing::run_program({"gcc", "-w", "-fno-builtin", source, "-o", folder / "native"})
                .status == 0);
    const testing::Outcome native = testing::run_program({folder / "native"}, input);
    REQUIRE(native.status == 7);

    for (const auto& [mode, flags] : {std::pair{Mode::x32, "-O0"},
                                      {Mode::x32, "-O2 -mregparm=3 -mrtd"},
                                      {Mode::x64, "-O2 -march=haswell"}}) {
        INFO(flags);
        Run run{build(mode, "tour.c", read_file(source),
                      {std::string{"gcc.flags=-w -fno-builtin "} + flags, "gcc.libc=minimal"}),
                input};
        CHECK(run.until().output() == native.out);
        CHECK(run.stop().code == native.status);
    }
}

TEST_CASE("the bit operations that Unicorn gets wrong agree with the host processor") {
    const std::string source = testing::source_file("tests/systemc/cpu/x86/bit_operations.c");
    if (!__builtin_cpu_supports("bmi2")) {
        testing::skip("the host processor has no BMI2");
    }
    const testing::ScratchFolder folder;
    for (const auto& [mode, width] : {std::pair{Mode::x32, "-DWORD=int"},
                                      {Mode::x64, "-DWORD=int"},
                                      {Mode::x64, "-DWORD=long"}}) {
        REQUIRE(
            testing::run_program({"gcc", "-mno-red-zone", width, source, "-o", folder / "native"})
                .status == 0);
        const std::string native = testing::run_program({folder / "native"}).out;
        CHECK(std::ranges::count(native, '\n') == 19);
        Run run{build(mode, "bits.c", read_file(source),
                      {std::string{"gcc.flags=-mno-red-zone "} + width})};
        CHECK(run.until().output() == native);
    }
}

TEST_CASE("a fault in C names the function and the line, from source and from a built file") {
    const testing::ScratchFolder folder;
    folder.write("a header.h", "#define NOWHERE ((int*)0)\n");
    const auto source =
        folder.write("my \"program\".c", "\xEF\xBB\xBF#include \"a header.h\"\r\n// "
                                         "\xCF\xF0\xE8\r\nint peek(void) { return *NOWHERE; }\r\n"
                                         "int main(void) { return peek(); }\r\n\x1A");
    const Program program = prepare_program({.path = source, .machine = "x86-64"});
    CHECK(std::ranges::count(program.inputs, folder / "a header.h") == 1);
    CHECK_THAT(program.listing, Catch::Contains("call\tpeek"));
    const auto built = folder.write("built.elf", encode_image(program.image, "built.elf"));
    for (const Program& either : {program, prepare_program({.path = built})}) {
        Run run{either};
        CHECK_THAT(describe_stop(run.simulation(), run.until().stop()),
                   Catch::Contains("in peek,") && Catch::Contains("my \"program\".c:3"));
    }
}

TEST_CASE("C that cannot be built gets gcc's message and a hint") {
    using Catch::Contains;
    CHECK_THROWS_WITH(build(Mode::x64, "bad.c", "\ndouble half(double x) { return x / 2; }",
                            {"gcc.libc=minimal"}),
                      Contains("bad.c:2:") && Contains("no floating point"));
    CHECK_THROWS_WITH(
        build(Mode::x32, "bad.c", "int fork(); int main() { return fork(); }", {"gcc.flags=-mrtd"}),
        Contains("undefined reference") && Contains("minimal C library"));
    CHECK_THROWS_WITH(build(Mode::x32, "bad.c", "int other(); int main() { return other(); }"),
                      Contains("undefined reference") && Contains("go in gcc.flags"));
    CHECK_THROWS_WITH(build(Mode::x64, "narrow.c", "int main() {}", {"gcc.flags=-m32"}),
                      Contains("--machine"));
}

TEST_CASE("a conversion that the minimal C library lacks is a fault") {
    for (const auto& [call, conversion] : {std::pair{R"(printf("%f", 1.5))", "printf has no %f"},
                                           {R"(printf("%ls", L"a"))", "printf has no %l"},
                                           {R"(scanf("%*d"))", "scanf has no %*"},
                                           {R"(scanf("%[a-z]", text))", "scanf has no %["},
                                           {R"(scanf("%i", text))", "scanf has no %i"}}) {
        Run run{build(Mode::x32, "a.c",
                      std::string{"#include <stdio.h>\nchar text[9]; int main() { "} + call + "; }",
                      {"gcc.libc=minimal", "gcc.flags=-w"}),
                "010"};
        CHECK(run.until().stop().reason == Stop::Reason::fault);
        CHECK_THAT(run.output(), Catch::Contains(conversion));
    }
}

TEST_CASE("a C program may have its own _start, and a nasm program the C library") {
    Run own{build(Mode::x64, "own.c",
                  "#include <stdlib.h>\nvoid _start(void) { exit(9); } int main() {}")};
    CHECK(own.until().stop().code == 9);
    Run assembled{build(Mode::x32, "main.asm",
                        "global main\nextern printf\nmain: push 42\npush text\ncall printf\n"
                        "add esp, 8\nret\ntext: db '%d', 0")};
    CHECK(assembled.until().output() == "42");
}

TEST_CASE("a dynamically linked file is refused, and a stripped static one runs") {
    const testing::ScratchFolder folder;
    const auto linked = [&](const std::string& text, std::vector<std::string> command) {
        command.insert(command.begin(),
                       {"gcc", folder.write("main.c", text), "-o", folder / "a.out"});
        REQUIRE(testing::run_program(command).status == 0);
        return prepare_program({.path = folder / "a.out"});
    };
    for (const char* kind : {"-pie", "-no-pie"}) {
        CHECK_THROWS_WITH(linked("int main() {}", {kind}),
                          Catch::Contains("dynamically linked") && Catch::Contains("-static"));
    }
    Run run{linked(
        R"(char zeros[1 << 20]; void _start() { asm("syscall; hlt" :: "a"(12), "D"(0), "b"(zeros)); })",
        {"-static", "-nostdlib", "-s"})};
    run.until();
    CHECK(run.reg("rax") >= run.reg("rbx") + (1 << 20));
}

} // namespace callsim::x86
