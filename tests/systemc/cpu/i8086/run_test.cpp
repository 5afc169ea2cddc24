// Programs on the DOS board, and what the captured cases do not cover.

#include "callsim/run/recordings.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"
#include "callsim/testing_runs/runs.hpp"
#include "callsim/testing_runs/wave_file.hpp"

namespace callsim::i8086 {
namespace {

using testing::Run;

/// Statements between bars, and then HLT.
Program com(std::string statements, const testing::Assignments& settings = {}) {
    std::ranges::replace(statements, '|', '\n');
    return prepare_program(
        {.path = "t.asm", .machine = "i8086", .assignments = settings},
        [&](const auto& /*path*/) { return "org 100h\n" + statements + "\nhlt\n"; });
}

Cycles clocks_of(const std::string& statements, const testing::Assignments& settings = {}) {
    return Run{com(statements, settings)}.until().cycles();
}

TEST_CASE("a stack at an odd address costs a second bus cycle for each word") {
    const std::string pushes = "|times 8 aad|push ax|aad|pop ax|aad";
    CHECK(clocks_of("mov sp, 8001h" + pushes) == clocks_of("mov sp, 8000h" + pushes) + 8);
}

TEST_CASE("a wait state lengthens a transfer that nothing hides by one clock") {
    const auto extra = [](const std::string& instruction) {
        const std::string program = "aad|" + instruction + "|aad";
        return clocks_of(program, {"memory.wait_states=3"}) - clocks_of(program);
    };
    CHECK(extra("mov ax, [8000h]") - extra("mov ax, 8000h") == 3);
}

TEST_CASE("offsets wrap within their segment, and addresses at a megabyte") {
    Run run{com("mov ax, 2000h|mov ds, ax|mov word [0FFFFh], 1234h|mov bl, [0]|"
                "mov ax, 0FFFFh|mov es, ax|mov byte [es:610h], 56h|xor ax, ax|mov es, ax|mov bh, "
                "[es:600h]")};
    CHECK(run.until().reg("bx") == 0x5612);
}

TEST_CASE("MOVSW, which was not captured, moves words either way") {
    Run run{com(
        "mov si, 8002h|mov di, 9002h|mov word [si], 7|mov word [si-2], 9|mov cx, 2|std|rep movsw|"
        "mov ax, [9000h]|mov bx, [9002h]")};
    run.until();
    CHECK(std::tuple{run.reg("ax"), run.reg("bx"), run.reg("si"), run.reg("cx")} ==
          std::tuple{9, 7, 0x7FFE, 0});
}

TEST_CASE("the trap flag interrupts after each instruction") {
    Run run{com("mov dx, trap|mov ax, 2501h|int 21h|xor bx, bx|pushf|pop ax|or ah, 1|push ax|popf|"
                "nop|nop|nop|cli|hlt|trap: inc bx|iret")};
    CHECK(run.until().reg("bx") == 4);
}

TEST_CASE("DOS reads lines, prints strings, and ends the run with a status") {
    Run run{com("mov dx, line|mov ah, 0Ah|int 21h|mov dx, text|mov ah, 9|int 21h|"
                "mov al, [line+1]|mov ah, 4Ch|int 21h|text: db 'ok$'|line: db 20"),
            "abc\n"};
    CHECK(run.until().output() == "abc\rok");
    CHECK(run.stop().code == 3);
    CHECK(Run{com("ret")}.until().stop().reason == Stop::Reason::exit);
}

TEST_CASE("a .com file runs as its source does") {
    const Program source = com("mov dl, 'x'|mov ah, 2|int 21h|ret");
    const std::vector<std::uint8_t>& bytes = source.image.segments.at(0).bytes;
    const testing::ScratchFolder folder;
    Run run{
        prepare_program({.path = folder.write("X.COM", std::string{bytes.begin(), bytes.end()})})};
    CHECK(run.until().output() == "x");
    CHECK(run.cycles() == Run{source}.until().cycles());
}

TEST_CASE("what the board cannot do stops the run with its cause") {
    const auto [statements, cause] = GENERATE(table<std::string, std::string>({
        {"mov ah, 3Dh|int 21h", "there are no files"},
        {"xor bl, bl|div bl", "divide error"},
        {"again: call again", "stack overflow"},
        {"in al, 60h", "no device answers at port 60h"},
        {"int 13h", "has no handler"},
    }));
    Run run{com(statements)};
    CHECK(run.until().stop().reason == Stop::Reason::fault);
    CHECK_THAT(run.stop().message, Catch::Contains(cause));
}

TEST_CASE("waves show the queue, the T-states and SS:SP") {
    const testing::ScratchFolder folder;
    Run run{com("aad|push ax")};
    Recordings recordings{run.simulation(), {.wave = folder / "w.fst"}};
    recordings.finish(run.until().stop());
    const testing::Waves waves = testing::read_waves(folder / "w.fst");
    std::string states;
    for (const auto& [time, state] : waves.at("i8086.cpu.biu.t_state")) {
        states += state;
    }
    CHECK_THAT(states, Catch::Contains("T1T2T3T4Ti"));
    CHECK(waves.at("i8086.cpu.biu.queue").size() >= 4);
    CHECK(std::stoul(waves.at("i8086.cpu.registers.ss_sp").rbegin()->second, nullptr, 2) ==
          0x1FFFC);
}

} // namespace
} // namespace callsim::i8086
