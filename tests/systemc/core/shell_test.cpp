#include "callsim/regress/manifest.hpp"
#include "callsim/sim/hierarchy.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"

#include "platform.hpp"

using namespace callsim;
using namespace callsim::testing;

namespace {

enum class Form { alone, clocked, clocked_late };

struct Outcome {
    std::string state;
    std::string output;
    std::uint64_t transfers = 0;
    std::uint64_t digest = 0; ///< of the bus trace, which may have millions of rows

    bool operator==(const Outcome&) const = default;
};

Outcome outcome_of(const Program& program, const regress::Entry& entry, Form form) {
    const Kernel kernel;
    ScriptedTerminal terminal{entry.input};
    const std::unique_ptr<Board> board = loaded_board(program, terminal);
    Processor& cpu = board->processor();
    std::optional<Pins> pins;
    if (form != Form::alone) {
        pins.emplace(cpu, std::vector<ClockedShell::Pin>{}, form == Form::clocked);
    }
    Outcome outcome;
    for (Tap<Transfer>* tap : find_all<Tap<Transfer>>(*board)) {
        tap->listen([&outcome](const Transfer& row) {
            ++outcome.transfers;
            for (const std::uint64_t field :
                 {row.start, row.length, std::uint64_t{row.initiator.size()},
                  static_cast<std::uint64_t>(row.kind), row.address, std::uint64_t{row.size},
                  row.data}) {
                outcome.digest = (outcome.digest ^ field) * 0x100000001B3;
            }
        });
    }
    run_kernel_until(cpu.timebase().at(entry.max_cycles));
    outcome.state = state_of(cpu);
    outcome.output = terminal.output();
    return outcome;
}

void check_same(const Program& program, const regress::Entry& entry, Form form) {
    INFO(entry.name);
    const Outcome alone = outcome_of(program, entry, Form::alone);
    const Outcome clocked = outcome_of(program, entry, form);
    CHECK(alone.transfers > 0);
    CHECK(clocked.state == alone.state);
    CHECK(clocked == alone);
}

std::vector<regress::Entry> all_firmware() {
    return regress::read_manifest(source_file("firmware/regress.toml"));
}

} // namespace

TEST_CASE("all firmware has the same cycles and bus trace in the clocked shell") {
    // A few programs take tens of millions of cycles, and only CI follows those to their end.
    const Cycles most = std::getenv("CI") != nullptr ? never : 1'000'000;
    for (regress::Entry entry : all_firmware()) {
        entry.max_cycles = std::min(entry.max_cycles, most);
        check_same(prepare_program(entry.program), entry, Form::clocked);
    }
}

TEST_CASE(
    "the shell keeps the cycles behind caches and beside DMA, and on a clock that rises late") {
    for (regress::Entry entry : all_firmware()) {
        entry.max_cycles = 5000;
        check_same(prepare_program(entry.program), entry, Form::clocked_late);
        for (const char* setting :
             {"cache.size=256", "cache.write_buffer=2", "memory.model=dram", "dma.period=37"}) {
            entry.program.assignments.emplace_back(setting);
        }
        check_same(prepare_program(entry.program), entry, Form::clocked);
    }
}

TEST_CASE("a processor in the shell moves only on its clock, which must have its period") {
    const Program program = program_at("pdp11/benchmark.mac");
    const Kernel kernel;
    ScriptedTerminal terminal;
    const std::unique_ptr<Board> board = loaded_board(program, terminal);
    Processor& cpu = board->processor();
    sc_core::sc_signal<bool> clock{"clock"};
    sc_core::sc_signal<bool> reset{"reset"};
    ClockedShell shell{"shell", cpu};
    shell.clock(clock);
    shell.reset(reset);
    const auto tick = [&] {
        clock.write(true);
        sc_core::sc_start(1, sc_core::SC_NS);
        clock.write(false);
        sc_core::sc_start(cpu.timebase().duration(1) - sc_core::sc_time{1, sc_core::SC_NS});
    };

    sc_core::sc_start(cpu.timebase().duration(100));
    CHECK(cpu.cycles() == 0);
    for (int edge = 0; edge < 200; ++edge) {
        tick();
    }
    const std::uint64_t instructions = cpu.instructions();
    CHECK(instructions > 3);
    sc_core::sc_start(cpu.timebase().duration(1000));
    CHECK(cpu.instructions() == instructions);
    CHECK_THROWS_WITH(tick(), Catch::Contains("was made for a period of 333333 ps"));
}
