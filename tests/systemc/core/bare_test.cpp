#include "callsim/core/tracing.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"

#include "platform.hpp"

using namespace callsim;
using namespace callsim::testing;
using sc_core::sc_time;

namespace {

struct Sum {
    std::string file;
    std::string source;
    std::string result; ///< the register that holds 5 + 4 + 3 + 2 + 1 at the end
    std::string machine{};
};

std::vector<Sum> sums() {
    const std::string loop = "mov cx, 5\nxor ax, ax\nagain: add ax, cx\ndec cx\njnz again\nhlt\n";
    return {
        {"a.mac", ".=1000\nGO: MOV #5,R1\n1$: ADD R1,R0\nSOB R1,1$\nHALT\n.END GO\n", "r0"},
        {"a.sam", ".proc main\nLD 9\nINC 6\nHALT\n.end\n", "z0"},
        {"a.bal", "A CSECT\n USING *,15\n LA 3,5\nL AR 2,3\n BCT 3,L\n BR 14\n END\n", "r2"},
        {"a.asm", "org 100h\n" + loop, "ax", "i8086"},
        {"a.asm", "bits 32\nglobal _start\n_start:\n" + loop, "eax", "x86-32"},
        {"a.asm", "bits 64\nglobal _start\n_start:\n" + loop, "rax", "x86-64"},
    };
}

std::uint64_t register_of(const Processor& cpu, std::string_view name) {
    return cpu.read_register(std::ranges::find(cpu.register_names(), name) -
                             cpu.register_names().begin());
}

} // namespace

TEST_CASE("a bare processor halts, notifies its event, and lets the simulation go on") {
    for (const Sum& sum : sums()) {
        const Program program = program_from(sum.file, sum.source, {}, sum.machine);
        INFO(program.machine->name);
        const Kernel kernel;
        const Timebase timebase{sc_time{100, sc_core::SC_NS}};
        const Bare bare{program, timebase};
        const Core* cpu = bare.cpu.get();
        Cycles noticed = 0;
        sc_core::sc_spawn([&] {
            sc_core::wait(cpu->stopped_event());
            noticed = timebase.now();
        });

        sc_core::sc_start(1, sc_core::SC_MS);
        CHECK(sc_core::sc_time_stamp() == sc_time{1, sc_core::SC_MS});
        REQUIRE(cpu->stop());
        CHECK(cpu->stop()->message.empty());
        CHECK(register_of(*cpu, sum.result) == 15);
        // The PDP-11's cycles end where HALT's fetch starts, before it knows.
        CHECK(noticed - cpu->cycles() <= (program.machine->name == "pdp11" ? 8 : 0));
    }
}

TEST_CASE("run_kernel returns when a bare processor halts, although a clock goes on") {
    const Program program = program_from("a.mac", sums().front().source);
    const Kernel kernel;
    const sc_core::sc_clock clock{"clock", 1, sc_core::SC_US};
    Bare bare{program, Timebase{clock.period()}};
    run_kernel();
    CHECK(bare.cpu->stop());
}

TEST_CASE("an x86 core without a system refuses a system call by name") {
    const Program program = program_from(
        "a.asm", "bits 64\nglobal _start\n_start: mov eax, 60\nsyscall\n", {}, "x86-64");
    const Kernel kernel;
    const Timebase timebase{1'000'000};
    const Bare bare{program, timebase};
    const Core* cpu = bare.cpu.get();
    sc_core::sc_start();
    CHECK_THAT(cpu->stop().value().message, Catch::Contains("system call 60 is not served"));
}

TEST_CASE("every time resolution that can express the clock gives the same run") {
    const auto [path, machine] =
        GENERATE(table<std::string, std::string>({{"pdp11/recursion.mac", ""},
                                                  {"samson/hanoi.sam", ""},
                                                  {"s360/recursion.bal", ""},
                                                  {"i8086/interrupts.asm", ""},
                                                  {"pascal/fib.pas", "x86-64"}}));
    const Assignments contended = {"cache.size=64", "cache.write_buffer=2", "dma.period=23",
                                   "bus.arbitration=round_robin", "memory.model=dram"};
    Assignments settings = GENERATE_COPY(Assignments{}, contended);
    settings.emplace_back("clock.frequency=10000000");
    const Program program = program_at(path, settings, machine);
    const auto run_at = [&](double ticks, sc_core::sc_time_unit unit, bool is_clocked) {
        const Kernel kernel;
        sc_core::sc_set_time_resolution(ticks, unit);
        ScriptedTerminal terminal;
        const std::unique_ptr<Board> board = loaded_board(program, terminal);
        std::optional<Pins> pins;
        if (is_clocked) {
            pins.emplace(board->processor());
        }
        BusLog log{*board};
        run_kernel_until(sc_time{300, sc_core::SC_US});
        CHECK((board->processor().stop() || board->processor().cycles() == 3000));
        log.rows.push_back(state_of(board->processor()));
        return log.rows;
    };
    CAPTURE(path, settings);
    const auto usual = run_at(1, sc_core::SC_PS, false);
    CHECK(run_at(1, sc_core::SC_FS, false) == usual);
    CHECK(run_at(10, sc_core::SC_PS, false) == usual);
    CHECK(run_at(1, sc_core::SC_NS, true) == usual);
    CHECK(run_at(100, sc_core::SC_NS, false) == usual);
}

TEST_CASE("a time resolution that cannot express the clock is an error") {
    const Kernel kernel;
    sc_core::sc_set_time_resolution(1, sc_core::SC_NS);
    CHECK_THROWS_WITH(Timebase{3'000'000}.at(1),
                      Catch::Contains("1 ns cannot express a cycle of 333333 ps"));
    CHECK_THROWS_AS(RunAhead{{Timebase{2'000'000'000}}}, SettingError);
    CHECK(Timebase{1'000'000'000}.at(7) == sc_time{7, sc_core::SC_NS});
}

TEST_CASE("a probe given to sc_trace changes in the cycles that callsim's own waves show") {
    struct Changes : ProbeSink {
        std::map<Cycles, std::uint64_t> values;
        void set(unsigned /*probe*/, Cycles now, std::uint64_t value) override {
            values[now] = value;
        }
        void set(unsigned /*probe*/, Cycles /*now*/, std::string_view /*text*/) override {}
        void schedule(unsigned probe, Cycles later, std::uint64_t value) override {
            set(probe, later, value);
        }
        void schedule(unsigned /*probe*/, Cycles /*later*/, std::string_view /*text*/) override {}
    };
    const auto [path, name] =
        GENERATE(table<std::string, std::string>({{"pdp11/recursion.mac", "cpu.registers.sp"},
                                                  {"pdp11/recursion.mac", "cpu.bus.sync"},
                                                  {"samson/fib.sam", "cpu.frames.fp"},
                                                  {"s360/recursion.bal", "cpu.psw.address"},
                                                  {"i8086/recursion.asm", "cpu.biu.address"},
                                                  {"x86-64/leaf.asm", "cpu.registers.rsp"}}));
    CAPTURE(name);
    const Program program = program_at(path);
    const ScratchFolder folder;
    const Kernel kernel;
    ScriptedTerminal terminal;
    const std::unique_ptr<Board> board = loaded_board(program, terminal);
    Processor& cpu = board->processor();
    CHECK_THROWS_WITH(find_probe(*board, name + "x"), Catch::Contains("did you mean \"" + name));

    sc_core::sc_trace_file* file = sc_core::sc_create_vcd_trace_file((folder / "run").c_str());
    file->set_time_unit(1, sc_core::SC_PS);
    Probe& probe = find_probe(*board, name);
    sc_trace(file, probe, "traced");
    Changes changes;
    probe.connect(changes, 0);
    constexpr Cycles end = 1000;
    while (cpu.timebase().now() < end) {
        run_kernel_until(cpu.timebase().at(end));
    }
    sc_core::sc_close_vcd_trace_file(file);

    std::map<Cycles, std::uint64_t> traced;
    std::istringstream words{read_file(folder / "run.vcd")};
    Cycles now = 0;
    bool has_begun = false;
    for (std::string word; words >> word; has_begun = has_begun || word == "$dumpvars") {
        if (word[0] == '#') {
            now = std::stoull(word.substr(1)) / cpu.timebase().period();
        } else if (has_begun && word[0] == 'b') {
            traced[now] = std::stoull(word.substr(1), nullptr, 2);
        } else if (has_begun && (word[0] == '0' || word[0] == '1')) {
            traced[now] = word[0] - '0';
        }
    }
    const auto steps_of = [](const std::map<Cycles, std::uint64_t>& values) {
        std::vector<std::pair<Cycles, std::uint64_t>> steps{{0, 0}};
        for (const auto& [cycle, value] : values) {
            if (cycle < end && value != steps.back().second) {
                steps.emplace_back(cycle, value);
            }
        }
        return steps;
    };
    CHECK(steps_of(traced).size() > 2);
    CHECK(steps_of(traced) == steps_of(changes.values));
}
