#include "callsim/sim/hierarchy.hpp"
#include "callsim/testing/catch.hpp"

#include "platform.hpp"

#include <map>
#include <random>

using namespace callsim;
using namespace callsim::testing;

namespace {

/// A program on its board, whose memory can be put back as it was loaded.
class Rewindable {
public:
    explicit Rewindable(const Program& program) : board{loaded_board(program, terminal_)} {}

    void keep(const std::vector<Range>& places) {
        for (const Range& place : places) {
            std::vector<unsigned char> bytes(place.size);
            board->peek(place.start, bytes);
            kept_.emplace_back(place.start, bytes);
        }
    }
    void rewind() const {
        for (const auto& [address, bytes] : kept_) {
            board->poke(address, bytes);
        }
    }

private:
    Kernel kernel_;
    ScriptedTerminal terminal_;
    std::vector<std::pair<Address, std::vector<unsigned char>>> kept_;

public:
    std::unique_ptr<Board> board;
    Core& cpu = dynamic_cast<Core&>(board->processor());
    BusLog log{*board};
};

struct Reference {
    std::vector<Range> written;
    std::vector<std::string> rows;
    std::string state;
    Cycles cycles = 0;
};

constexpr Cycles watched = 3000;

void run_to(const Processor& cpu, Cycles cycle) {
    while (sc_core::sc_time_stamp() < cpu.timebase().at(cycle)) {
        run_kernel_until(cpu.timebase().at(cycle));
    }
}

Reference reference_for(const Program& program) {
    Rewindable run{program};
    Reference reference;
    for (Tap<Transfer>* tap : find_all<Tap<Transfer>>(*run.board)) {
        tap->listen([&](const Transfer& transfer) {
            if (transfer.kind == Transfer::Kind::write) {
                reference.written.push_back({transfer.address, transfer.size});
            }
        });
    }
    run_to(run.cpu, watched);
    reference.rows = run.log.rows;
    reference.state = state_of(run.cpu);
    reference.cycles = run.cpu.cycles();
    return reference;
}

} // namespace

TEST_CASE("after a reset in any cycle, a processor runs as it did from the start") {
    const auto [path, machine, setting] = GENERATE(table<std::string, std::string, std::string>({
        {"pdp11/benchmark.mac", "", "bus.width=1"},
        {"pdp11/timed/mark-jmp.mac", "", "memory.wait_states=0"},
        {"samson/ackermann.sam", "", "regstack.policy=background"},
        {"samson/semaphores.sam", "", "regstack.impl=both"},
        {"samson/ackermann.sam", "", "regstack.impl=rtl"},
        {"samson/ackermann.sam", "", "regstack.design=pipelined"},
        {"s360/recursion.bal", "", "memory.wait_states=3"},
        {"s360/interruptions.bal", "", "memory.wait_states=0"},
        {"i8086/benchmark.asm", "", "memory.wait_states=2"},
        {"pascal/fib.pas", "x86-32", "memory.wait_states=2"},
        {"pascal/fib.pas", "x86-64", "memory.wait_states=0"},
    }));
    const bool is_clocked = GENERATE(false, true);
    CAPTURE(path, setting, is_clocked);
    const Program program = program_at(path, {setting}, machine);
    const Reference reference = reference_for(program);

    Rewindable run{program};
    run.keep(reference.written);
    std::optional<Pins> pins;
    if (is_clocked) {
        pins.emplace(run.cpu);
    }
    const auto set_reset = [&](bool level) {
        is_clocked ? pins->reset.write(level) : run.cpu.set_reset(level);
    };
    std::mt19937 random{1};
    Cycles now = 0;
    const auto reset_after = [&](Cycles cycles) {
        run_to(run.cpu, now += cycles);
        set_reset(true);
        run_to(run.cpu, now += 50);
        CHECK(run.cpu.cycles() == 0);
        CHECK_FALSE(run.cpu.stop());
        run.rewind();
        set_reset(false);
        run.log.rows.clear();
        run.log.first = now;
    };
    reset_after(0);
    for (int round = 0; round < 12; ++round) {
        const Cycles cut = 1 + random() % std::min(reference.cycles + 20, watched - 100);
        CAPTURE(cut);
        reset_after(cut);
        run_to(run.cpu, now += watched);
        REQUIRE(state_of(run.cpu) == reference.state);
        REQUIRE(run.log.rows == reference.rows);
        reset_after(0);
    }
}

TEST_CASE("a reset between a locked read and its write frees the others") {
    const Program program = program_from("count.mac", ".=1000\nGO: INC @#4000\nBR GO\n.END GO\n");
    const bool is_cached = GENERATE(false, true);
    for (Cycles cut = 100; cut < 160; ++cut) {
        CAPTURE(is_cached, cut);
        const Kernel kernel;
        const Timebase timebase{1'000'000};
        MemorySystem memory{"memory",
                            {.clock = {timebase}, .ram = ample_ram, .is_bus_timed = true}};
        const auto first = bare_processor("first", program, {timebase, true, 0});
        const auto second = bare_processor("second", program, {timebase, true, 1});
        for (const auto* cpu : {first.get(), second.get()}) {
            memory.add_processor(*cpu, is_cached ? ProcessorCaches{{{{256}}}} : ProcessorCaches{});
        }
        memory.complete();
        load(memory, program);
        run_to(*first, cut);
        first->set_reset(true);
        run_to(*first, 2000);
        REQUIRE(second->instructions() > 50);
    }
}
