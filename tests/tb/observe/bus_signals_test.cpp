#include "callsim/observe/traces.hpp"
#include "callsim/run/recordings.hpp"
#include "callsim/sim/hierarchy.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"
#include "callsim/testing_runs/runs.hpp"

#include "bus_decoders.hpp"

#include <set>

namespace callsim::testing {
namespace {

/// It has calls, spills, and stores of words and of bytes at either end of a word.
constexpr const char* busy_pascal = R"(program busy(output);
var letters: packed array [0..7] of char; turn: integer;
function sum(n: integer): integer;
begin letters[n mod 8] := chr(65 + n); if n = 0 then sum := 0 else sum := n + sum(n - 1) end;
begin turn := 0; while turn < 99 do begin write(letters[1], sum(7):1); turn := turn + 1 end end.)";

constexpr const char* modifying_pdp11 = R"(        .ASECT
        .=1000
START:  MOV #1000,SP
        MOV #TICK,@#64
        MOV #340,@#66
        MTPS #0
LOOP:   INC CELL
        INCB CELL+1
        MOVB CELL,CELL+3
        MOV #100,@#177564
        BR LOOP
TICK:   CLR @#177564
        RTI
CELL:   .WORD 52525,0
        .END START
)";

constexpr const char* modifying_s360 = R"(MAIN     CSECT
         USING *,15
LOOP     TS    CELL+1
         MVC   CELL+1(6),LOOP
         STH   15,CELL+2
         B     LOOP
CELL     DC    2F'1234567'
         END   MAIN
)";

Program bus_program(const std::string& name, Assignments settings) {
    if (name == "fib.sam") {
        settings.emplace_back("regstack.int.registers=6"); // so that it spills and fills
    }
    return name == "modify.mac"      ? program_from(name, modifying_pdp11, settings)
           : name == "modify.bal"    ? program_from(name, modifying_s360, settings)
           : name == "odd-stack.asm" ? firmware("programs/i8086/" + name, settings, "i8086")
           : name == "fib.sam"       ? firmware("programs/samson/" + name, settings)
                                     : program_from("busy.pas", busy_pascal, settings, name);
}

/// A run with its waves and its transfers kept.
struct Observed {
    Run run;
    Transfers transfers;
    Waves waves;

    Observed(const Program& program, RecordingRequest request,
             const std::function<void(Run&)>& drive)
        : run{program} {
        for (Tap<Transfer>* tap : find_all<Tap<Transfer>>(run.simulation().board())) {
            tap->listen([this](const Transfer& transfer) { transfers.push_back(transfer); });
        }
        const ScratchFolder folder;
        request.wave = folder / "bus.vcd";
        Recordings recordings{run.simulation(), request};
        drive(run);
        recordings.finish(run.stop());
        waves = read_waves(request.wave);
    }

    [[nodiscard]] Sample sample(const std::string& scope) {
        return {waves, run.simulation().board().name() + ("." + scope),
                run.simulation().processor().timebase().period()};
    }
};

std::string bus_scope(std::string_view machine) {
    return machine == "i8086" ? "cpu.biu" : machine == "s360" ? "cpu.storage" : "cpu.bus";
}

Transfers decode(Observed& observed, std::string_view machine, Cycles end) {
    const Sample bus = observed.sample(bus_scope(machine));
    if (machine == "pdp11") {
        return decode_qbus(bus, end);
    }
    if (machine == "i8086") {
        return decode_8086(bus, end);
    }
    if (machine == "s360") {
        return decode_storage(bus, end);
    }
    using Ports = std::map<std::string, std::string_view>;
    Transfers all = decode_handshake(bus, end, "cpu");
    for (const auto& [scope, initiator] :
         machine == "samson" ? Ports{{"cpu.stacks.int.engine", "int_spill"},
                                     {"cpu.stacks.real.engine", "real_spill"},
                                     {"cpu.stacks.address.engine", "address_spill"}}
                             : Ports{{"cpu.bus.code", "prefetch"}}) {
        std::ranges::copy(decode_handshake(observed.sample(scope), end, initiator),
                          std::back_inserter(all));
    }
    return all;
}

std::multiset<std::string> rows_before(Cycles end, const Transfers& transfers) {
    std::multiset<std::string> rows;
    for (const Transfer& transfer : transfers) {
        if (transfer.start < end) {
            rows.insert(bus_trace_row(transfer));
        }
    }
    return rows;
}

TEST_CASE("the bus signals alone give the bus trace") {
    const std::string name = GENERATE("pdp11", "samson", "s360", "i8086", "x86-32", "x86-64",
                                      "modify.mac", "modify.bal", "odd-stack.asm", "fib.sam");
    const Assignments settings = GENERATE(Assignments{}, Assignments{"memory.wait_states=1"},
                                          Assignments{"memory.wait_states=8"},
                                          Assignments{"memory.wait_states=2", "cache.size=128"},
                                          Assignments{"memory.model=dram", "dma.period=37"});
    CAPTURE(name, settings);
    constexpr Cycles compared = 1500;
    const Program program = bus_program(name, settings);
    const std::string_view machine = program.machine->name;
    RecordingRequest request{.wave_signals = {bus_scope(machine)}};
    if (machine == "samson") {
        request.wave_signals.emplace_back("engine");
    }
    Observed observed{program, request, [](Run& run) { run.until(compared + 500); }};
    REQUIRE(observed.run.stop().reason == Stop::Reason::limit);

    const auto traced = rows_before(compared, observed.transfers);
    const auto decoded = rows_before(compared, decode(observed, machine, compared));
    std::vector<std::string> differing;
    std::ranges::set_symmetric_difference(traced, decoded, std::back_inserter(differing));
    CAPTURE(differing);
    CHECK(differing.empty());
    CHECK(traced.size() > 20);
}

/// The first cycle in which two waveforms differ, and the signals that do.
std::pair<Cycles, std::string> first_difference(Observed& one, const Observed& other, Cycles from,
                                                Cycles to) {
    const std::uint64_t period = one.sample("").period;
    std::string names;
    for (Cycles cycle = from; cycle < to; ++cycle) {
        for (const auto& [name, changes] : one.waves) {
            // The caption is no signal: it spells the whole instruction from its first cycle.
            if (!name.ends_with(".instruction") &&
                value_at(one.waves, name, cycle * period) !=
                    value_at(other.waves, name, cycle * period)) {
                names += name + " ";
            }
        }
        if (!names.empty()) {
            return {cycle, names};
        }
    }
    return {never, names};
}

// If a word changes in memory just as it is asked for, whatever shows the change has seen the word.
TEST_CASE("no signal shows a word, or anything that follows from it, before memory gives it") {
    const auto [name, before_the_end] = GENERATE(table<std::string, Cycles>(
        {{"pdp11", 3}, {"fib.sam", 1}, {"s360", 2}, {"i8086", 2}, {"x86-32", 1}}));
    const Program program = bus_program(name, {"memory.wait_states=8"});
    Observed plain{program, {}, [](Run& run) { run.until(2500); }};

    std::map<std::pair<std::string_view, Transfer::Kind>, unsigned> tried;
    for (const Transfer& read : plain.transfers) {
        if (read.kind == Transfer::Kind::write || read.start < 100 || read.start > 2400 ||
            ++tried[{read.initiator, read.kind}] > 8) {
            continue;
        }
        const Cycles given = read.start + read.length - before_the_end;
        const auto change_the_word = [&read, given](Run& run) {
            Board& board = run.until(read.start).simulation().board();
            std::vector<unsigned char> bytes(read.size);
            board.peek(read.address, bytes);
            std::ranges::transform(bytes, bytes.begin(), std::bit_not{});
            board.poke(read.address, bytes);
            run.until(given + 1);
        };
        const Observed changed{program, {.wave_window = {read.start, given + 1}}, change_the_word};
        const auto [cycle, signals] = first_difference(plain, changed, read.start, given + 1);
        CAPTURE(name, bus_trace_row(read), signals);
        CHECK(cycle == given);
    }
    CAPTURE(name);
    CHECK(tried.size() == (name == "fib.sam" ? 3 : 2));
}

// The rules of tests/reference/pdp11: RPLY comes W + 1 clocks after a strobe rises.
TEST_CASE("the Q-bus's lines in a read-modify-write of a byte, and in an acknowledge") {
    const auto lines_of = [](const Program& program, const std::string& kind, Cycles clocks) {
        Observed observed{program, {.wave_signals = {"cpu.bus"}}, [](Run& run) { run.until(900); }};
        Sample at = observed.sample("cpu.bus");
        const auto is_sought = [&at, &kind] {
            return at.text("kind") == kind && (kind != "modify" || at.bits("address") % 2 != 0);
        };
        while (!is_sought() && at.cycle < 800) {
            ++at.cycle;
        }
        std::string text;
        for (const char* line : {"sync", "din", "dout", "wtbt", "rply", "iako"}) {
            for (Sample later = at; later.cycle < at.cycle + clocks; ++later.cycle) {
                text += later.text(line);
            }
            text += ' ';
        }
        return text;
    };
    const Program program = bus_program("modify.mac", {"memory.wait_states=1"});
    CHECK(lines_of(program, "modify", 12) ==
          "111111111110 011100000000 000000111100 000000111100 001100001100 000000000000 ");
    CHECK(lines_of(program, "acknowledge", 6) == "000000 011100 000000 000000 001100 011100 ");
}

} // namespace
} // namespace callsim::testing
