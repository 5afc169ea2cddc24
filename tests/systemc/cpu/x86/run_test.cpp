#include "callsim/run/configuration.hpp"
#include "callsim/run/recordings.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"
#include "callsim/testing_runs/wave_file.hpp"

#include "programs.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace callsim::x86 {
namespace {

using Catch::Contains;

/// The whole report of a program that must fault.
std::string fault_of(Mode mode, const std::string& statements, const Assignments& settings = {}) {
    Run run{assemble(mode, statements, settings)};
    REQUIRE(run.until().stop().reason == Stop::Reason::fault);
    return describe_stop(run.simulation(), run.stop());
}

/// Makes one system call with INT 0x80, which both widths have.
std::string call_of(int number, const std::string& first, const std::string& second,
                    const std::string& third) {
    return "mov ebx, " + first + "| mov ecx, " + second + "| mov edx, " + third + "| mov eax, " +
           std::to_string(number) + "| int 0x80 |";
}

Program with_settings(Program program, const Assignments& settings) {
    apply_assignments(program.settings, settings);
    return program;
}

/// A person, who types a key whenever asked for the second time.
class SlowKeyboard : public ScriptedTerminal {
public:
    using ScriptedTerminal::ScriptedTerminal;
    [[nodiscard]] bool is_keyboard() const override { return true; }
    Key read() override {
        return ++asked_ % 2 == 0 ? ScriptedTerminal::read() : Key{Key::State::not_yet};
    }

private:
    unsigned asked_ = 0;
};

} // namespace

TEST_CASE("a program prints the same under any memory system, and shortcuts change no cycle") {
    const Mode mode = GENERATE(Mode::x32, Mode::x64);
    const Program program =
        build(mode, "programs/x86/variadic.c", {}, {"bus.check=true", "gcc.libc=minimal"});
    const std::vector<Assignments> systems = {
        {},
        {"memory.wait_states=2"},
        {"bus.width=4", "bus.bursts=false", "memory.model=dram"},
        {"cache.size=256", "cache.split=true", "cache.l2.size=1024", "memory.model=dram"},
        {"cache.size=512", "cache.write=through", "cache.write_buffer=2", "dma.period=17"},
        {"dma.period=7", "memory.wait_states=1", "scratchpad.holds=stack"}};
    for (const Assignments& system : systems) {
        INFO(machine_for(mode) << " " << Catch::Detail::stringify(system));
        const auto outcome = [&](const Assignments& more) {
            Run run{with_settings(with_settings(program, system), more)};
            CHECK(run.until().stop().reason == Stop::Reason::exit);
            CHECK(run.output() == "42 -54\n");
            return std::pair{run.results(), run.bus_trace()};
        };
        const auto quick = outcome({});
        CHECK((outcome({"sim.run_ahead=false"}) == quick));
        CHECK((outcome({"sim.dmi=false"}) == quick));
        CHECK((quick.first["causes"]["wait_states"] != 0) == !system.empty());
    }
}

TEST_CASE("an x86 run can stop at every cycle, and go on to the same end") {
    const Program program =
        build(Mode::x32, "programs/x86-32/enter.asm", {}, {"memory.wait_states=1"});
    const auto whole = Run{program}.until().results();
    Run run{program};
    for (Cycles limit = 1; run.until(limit).stop().reason == Stop::Reason::limit; ++limit) {
        REQUIRE(run.cycles() == limit);
    }
    CHECK(run.results() == whole);
}

TEST_CASE("a store to code is seen, even by the very next instruction") {
    Run run{assemble(GENERATE(Mode::x32, Mode::x64),
                     "mov ecx, 3 | again: mov [it+1], ecx | it: mov "
                     "eax, 100 | lea ebx, [ebx+eax] | loop again")};
    const auto results = run.until().results();
    CHECK(run.simulation().processor().read_register(bx) == 3 + 2 + 1);
    CHECK(results["causes"]["code_store"] == 9);
}

TEST_CASE("a store to code that has run is seen, whichever of its two lines it changes") {
    const int changed = GENERATE(1, 4);
    Run run{
        assemble(GENERATE(Mode::x32, Mode::x64),
                 fmt::format("mov ecx, 4 | again: call it | add ebx, eax | cmp ecx, 2 | jne on |"
                             "mov byte [it+{}], 1 | on: loop again | hlt | align 64 |"
                             "times 13 nop | it: mov eax, 0 | ret",
                             changed))};
    run.until();
    CHECK(run.simulation().processor().read_register(bx) == 1U << 8 * (changed - 1));
}

TEST_CASE("code that lies a power of two apart is told apart, also across such a boundary") {
    const int distance = GENERATE(1 << 14, 1 << 16);
    const int offset = GENERATE(0, 13);
    const auto procedure = [&](const char* name, const char* value) {
        return fmt::format("align {0} | times {0} - 16 + {1} nop | {2}: add ebx, {3} | ret |",
                           distance, offset, name, value);
    };
    Run run{assemble(GENERATE(Mode::x32, Mode::x64),
                     "mov ecx, 3 | again: call one | call two | loop again | hlt |" +
                         procedure("one", "0x01000001") + procedure("two", "0x10000001"))};
    run.until();
    CHECK(run.simulation().processor().read_register(bx) == 0x33000006);
}

TEST_CASE("the profile follows calls, RET n and a jump out of procedures") {
    Run run{assemble(Mode::x32,
                     "mov ebp, esp | push 1 | call twice | call deep | out: times 50 nop | hlt |"
                     "twice: call leaf | call leaf | ret 4 | leaf: ret | deep: call deeper | "
                     "deeper: mov esp, ebp | jmp out")};
    std::map<std::string, std::pair<int, int>> profile;
    const auto results = run.until().results();
    for (const auto& procedure : results["procedures"]) {
        profile[procedure["name"]] = {procedure["calls"], procedure["own_cycles"]};
    }
    CHECK(profile["leaf"] == std::pair{2, 2 * 5});
    CHECK(profile["twice"] == std::pair{1, 3 + 3 + 5});
    CHECK(profile["deeper"] == std::pair{1, 1});
}

TEST_CASE("waves show an instruction pass through the stages, a clock in each") {
    const Mode mode = GENERATE(Mode::x32, Mode::x64);
    const testing::ScratchFolder folder;
    Run run{assemble(mode, "mov eax, 5 | add eax, 2 | nop", {"clock.frequency=1000000000"})};
    RecordingRequest request;
    request.wave = folder / "run.fst";
    Recordings recordings{run.simulation(), request};
    recordings.finish(run.until().stop());
    const testing::Waves waves = testing::read_waves(request.wave);
    const std::string board = mode == Mode::x64 ? "x86_64." : "x86_32.";
    CHECK(waves.at(board + "cpu.decode.instruction").at(2000) == "add eax, 0x2");
    CHECK(waves.at(board + "cpu.address.instruction").at(3000) == "add eax, 0x2");
    CHECK(waves.at(board + "cpu.execute.instruction").at(4000) == "add eax, 0x2");
    CHECK(waves.at(board + "cpu.alu.result").at(4000) == "111");
    for (const std::string_view name : find_machine(machine_for(mode)).first_view) {
        CHECK(waves.contains(board + std::string{name}));
    }
}

TEST_CASE("what the core cannot do stops the run with the cause and the remedy") {
    const Mode mode = GENERATE(Mode::x32, Mode::x64);
    CHECK_THAT(fault_of(mode, "nop | haddpd xmm0, xmm1"), Contains("only SSE and SSE2") &&
                                                              Contains("haddpd xmm0, xmm1") &&
                                                              Contains("test.asm:3"));
    CHECK_THAT(fault_of(mode, "paddb mm0, mm1"), Contains("without MMX"));
    CHECK_THAT(fault_of(mode, "vzeroupper"), Contains("only SSE and SSE2"));
    CHECK_THAT(fault_of(mode, "movaps xmm0, [esp-8]"), Contains("multiple of 16"));
    CHECK_THAT(fault_of(mode, "push -1 | ldmxcsr [esp]"), Contains("reserved bit"));
    CHECK_THAT(fault_of(mode, "in al, 0"), Contains("not modelled; use"));
    CHECK_THAT(fault_of(mode, "mov ds, eax"), Contains("thread-local storage"));
    CHECK_THAT(fault_of(mode, "db 0xFF, 0xFF"), Contains("not an instruction"));
    CHECK_THAT(fault_of(mode, "int 0x21"), Contains("i8086"));
    CHECK_THAT(fault_of(mode, "div ebx"), Contains("division by zero"));
    CHECK_THAT(fault_of(mode, "mov eax, 1 << 31 | cdq | dec ebx | idiv ebx"),
               Contains("division overflow"));
    CHECK_THAT(fault_of(mode, "mov eax, [ebx+8]"), Contains("null pointer"));
    CHECK_THAT(fault_of(mode, "mov [0x70000000], eax"), Contains("no memory at 70000000"));
    CHECK_THAT(fault_of(mode, "ret"), Contains("no memory to fetch"));
    CHECK_THAT(fault_of(mode, "jmp $ + 100"), Contains("only zeros"));
    CHECK_THAT(fault_of(mode, "push 0x1234 | push 0x1234 | retf"), Contains("no code segment"));
}

TEST_CASE("a stack overflow is caught, however large the frame") {
    const std::string statements = GENERATE(
        "call _start", "enter 1000, 0 | jmp _start", "sub esp, 0x7000000", "sub esp, 0x70000000",
        "add esp, -128 | jmp _start", "lea esp, [esp-64] | jmp _start");
    INFO(statements);
    CHECK_THAT(fault_of(Mode::x32, statements, {"stack.size=4096"}),
               Contains("stack overflow") && Contains("raise stack.size"));
}

TEST_CASE("a program may move to a stack of its own") {
    Run run{assemble(Mode::x64, "mov rsp, top | call it | it: sub rsp, 16 | hlt | section .bss | "
                                "resb 64 | top: | section .text")};
    CHECK(run.until().stop().reason == Stop::Reason::halt);
}

TEST_CASE("read and write reach the console and nothing else") {
    const Mode mode = GENERATE(Mode::x32, Mode::x64);
    const auto result_of = [mode](const std::string& statements, const std::string& output = {}) {
        Run run{assemble(mode, statements), "typed\ntext"};
        CHECK(run.until().output() == output);
        return static_cast<int>(run.simulation().processor().read_register(ax));
    };
    CHECK(result_of(call_of(3, "0", "esp", "20") + call_of(4, "1", "esp", "eax"), "typed\ntext") ==
          10);
    CHECK(result_of(call_of(3, "0", "esp", "20") + call_of(3, "0", "esp", "20")) == 0);
    CHECK(result_of(call_of(3, "3", "esp", "1")) == -9);
    CHECK(result_of(call_of(4, "3", "esp", "1")) == -9);
    CHECK(result_of(call_of(3, "0", "0x70000000", "1")) == -14);
    CHECK(result_of(call_of(4, "1", "esp", "-1")) == -14);
}

TEST_CASE("a keyboard is read a line at a time, with echo and rubbing out") {
    const Program program =
        assemble(Mode::x32, call_of(3, "0", "esp", "20") + call_of(4, "1", "esp", "eax"));
    SlowKeyboard keyboard{"ax\177b\nrest\n"};
    Simulation simulation{program, keyboard};
    CHECK(simulation.run(1'000'000).reason == Stop::Reason::halt);
    CHECK(keyboard.output() == "ax\b \bb\nab\n");
}

TEST_CASE("the heap starts past the zeroed data, stops short of the stack, and comes back clear") {
    const auto brk = [](const std::string& address) {
        return "mov rdi, " + address + "| mov eax, 12 | syscall |";
    };
    Run run{
        assemble(Mode::x64, brk("0") + "mov rbx, rax | lea rbp, [rax+64] |" + brk("rbp") +
                                "mov [rbx], rbx |" + brk("rbx") + brk("rbp") + "mov rdx, [rbx] |" +
                                brk("rsp") +
                                "hlt | section .bss | resb 100000 | last: resb 1 | section .text")};
    CHECK(run.until().reg("rbx") > run.label("last"));
    CHECK(run.reg("rdx") == 0);
    CHECK(run.reg("rax") == run.reg("rbp"));
}

TEST_CASE("data that would reach the stack is refused") {
    CHECK_THROWS_WITH(Run{assemble(Mode::x64, "section .bss | resb 255 << 20 | section .text")},
                      Contains("raise memory.size"));
}

} // namespace callsim::x86
