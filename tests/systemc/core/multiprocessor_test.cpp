#include "callsim/bus/bind_all.hpp"
#include "callsim/testing/catch.hpp"

#include "../memory/dice.hpp"
#include "platform.hpp"

#include <fmt/format.h>

using namespace callsim;
using namespace callsim::testing;

namespace {

// The shared words lie close together, and DMA writes to the bytes between them.
constexpr Address atomic_count = 0x4000;
constexpr Address odd_count = 0x4007; ///< it takes the 8086 two bus cycles each way
constexpr Address pair_count = 0x4010;
constexpr Address samson_count = 0x401C;
constexpr Address s360_count = 0x4024;
constexpr Range dma_range{0x400A, 6};
constexpr unsigned rounds = 20;

/// A program that adds `rounds` to each of some counts, by its machine's own means.
struct Worker {
    Program program;
    std::vector<Address> counts;
};

std::vector<Worker> workers() {
    const auto x86 = [](unsigned bits) {
        return Worker{program_from("a.asm",
                                   fmt::format(R"(
bits {}
global _start
_start: mov edi, {}
again:  lock inc word [4000h]
        mov ax, 1
        lock xadd [4007h], ax
retry:  mov ebx, eax
        mov ecx, edx
        inc ebx
        inc ecx
        lock cmpxchg8b [4010h]
        jnz retry
spin:   mov eax, 1
        xchg eax, [4018h]
        test eax, eax
        jnz spin
        inc dword [401Ch]
        mov [4018h], eax
        dec edi
        jnz again
        hlt
)",
                                               bits, rounds),
                                   {}, fmt::format("x86-{}", bits)),
                      {atomic_count, odd_count, pair_count, pair_count + 4, samson_count}};
    };
    return {
        {program_from(
             "a.mac",
             fmt::format(".=10000\nGO: MOV #{}.,R1\n1$: INC @#40000\nSOB R1,1$\nHALT\n.END GO\n",
                         rounds)),
         {atomic_count}},
        {program_from("a.asm",
                      fmt::format(R"(
        org 100h
        xor ax, ax
        mov ds, ax
        mov cx, {}
again:  lock inc word [4000h]
        lock add word [4007h], 1
        loop again
        hlt
)",
                                  rounds),
                      {}, "i8086"),
         {atomic_count, odd_count}},
        {program_from("a.sam",
                      fmt::format(R"(
.proc main
        LD      1
        LD      {}
        LOOP
        LEA     0x4018
        LOCK
        LDG     0x401C
        INC     1
        STG     0x401C
        LEA     0x4018
        UNLOCK
        NEXT
        HALT
.end
)",
                                  rounds),
                      {"regstack.policy=background"}),
         {samson_count}},
        {program_from("a.bal",
                      fmt::format(R"(
COUNT    CSECT
         USING *,15
         L     4,SHARED
         LA    3,{}
SPIN     TS    0(4)
         BNZ   SPIN
         IC    2,4(4)
         LA    2,1(2)
         STC   2,4(4)
         MVI   0(4),0
         BCT   3,SPIN
         BR    14
SHARED   DC    A(X'4020')
         END
)",
                                  rounds),
                      {"loader.origin=0x2000"}),
         {s360_count}},
        x86(32),
        x86(64),
    };
}

/// A DMA controller that counts too, with a locked read and a write.
class Counting : public sc_core::sc_module {
public:
    RunAhead clock;
    Initiator port{"counting", clock};

    Counting(const sc_core::sc_module_name& name, const RunAhead::Config& config)
        : sc_module{name}, clock{config} {
        port.lock_reads(true);
        sc_core::sc_spawn([this] {
            for (unsigned round = 0; round < rounds; ++round) {
                clock.advance_to(clock.now() + 41);
                const Cycles start = clock.now();
                const Initiator::Reply old = port.read(atomic_count, 2, Traffic::data);
                clock.advance_to(start + 1 + old.waits);
                port.write(atomic_count, 2, old.data + 1, Traffic::data);
            }
        });
    }
};

/// Returns each processor's state at the end.
std::vector<std::string> run_together(const std::vector<Worker>& all, unsigned seed,
                                      bool runs_ahead) {
    Dice dice{seed};
    const Kernel kernel;
    const Timebase timebase{10'000'000};
    MemoryConfig config{.clock = {timebase, runs_ahead},
                        .ram = {ample_ram.range, dice.below(3)},
                        .bus_width = 2U << dice.below(3),
                        .arbitration = Arbiter::Policy::round_robin,
                        .is_bus_timed = true,
                        .dma = {{5 + dice.below(60), 1 + dice.below(6), dma_range, true}},
                        .checks_protocol = true};
    if (dice.coin()) {
        config.dram.emplace();
    }
    MemorySystem memory{"memory", config};
    std::map<Address, unsigned> expected{{atomic_count, rounds}};
    std::vector<std::unique_ptr<Core>> cpus;
    std::vector<const Program*> programs;
    const bool has_caches = dice.below(6) != 0;
    const bool is_mixed = dice.coin();
    const bool has_own_clocks = dice.below(4) == 0;
    const unsigned kinds = static_cast<unsigned>(all.size());
    for (unsigned kind = dice.below(kinds), number = 0, count = 2 + dice.below(3); number < count;
         ++number) {
        const Worker& worker = all[is_mixed ? dice.below(kinds) : kind];
        const Timebase own =
            has_own_clocks ? Timebase{3'000'000 * (1 + Cycles{dice.below(9)})} : timebase;
        cpus.push_back(bare_processor(fmt::format("cpu{}", number), worker.program,
                                      {own, runs_ahead, number}, number));
        memory.add_processor(*cpus.back(), has_caches ? random_caches(dice) : ProcessorCaches{});
        programs.push_back(&worker.program);
        for (const Address address : worker.counts) {
            expected[address] += rounds;
        }
    }
    Counting counting{"counting", {timebase, runs_ahead, 5}};
    counting.port.socket.bind(memory.add_master("counting"));
    memory.complete();
    for (const Program* program : programs) {
        load(memory, *program);
    }

    const auto is_running = [](const auto& cpu) { return !cpu->stop(); };
    for (Cycles end = 5000; end == 5000 || std::ranges::any_of(cpus, is_running); end += 5000) {
        REQUIRE(end < 2'000'000);
        run_kernel_until(timebase.at(end));
    }
    std::vector<std::string> states;
    for (const auto& cpu : cpus) {
        INFO(cpu->stop()->message);
        REQUIRE(cpu->stop()->message.empty());
        states.push_back(state_of(*cpu));
    }
    for (const auto& [address, count] : expected) {
        CAPTURE(address);
        unsigned char found = 0;
        memory.peek(address, {&found, 1});
        REQUIRE(found == count);
    }
    return has_own_clocks ? std::vector<std::string>{} : states;
}

} // namespace

TEST_CASE("two to four processors with random caches, and DMA, never lose an update") {
    const std::vector<Worker> all = workers();
    const char* seeds = std::getenv("CALLSIM_SEEDS");
    for (unsigned seed = 0; seed < (seeds != nullptr ? std::stoul(seeds) : 150); ++seed) {
        CAPTURE(seed);
        REQUIRE(run_together(all, seed, true) == run_together(all, seed, false));
    }
}

TEST_CASE("a PDP-11 behind a cache and one that is a plain master both count") {
    const Program program = program_from(
        "a.mac", ".=1000\nGO: MOV #1000.,R1\n1$: INC @#4000\nSOB R1,1$\nHALT\n.END GO\n");
    const bool writes_back = GENERATE(true, false);
    const Kernel kernel;
    const Timebase timebase{3'000'000};
    MemorySystem memory{"memory",
                        {.clock = {timebase}, .ram = ample_ram, .cache = {{{1024}, writes_back}}}};
    const auto first = bare_processor("first", program, {timebase, true, 0});
    const auto second = bare_processor("second", program, {timebase, true, 1});
    bind_all(*first, memory);
    find_all<tlm::tlm_initiator_socket<>>(*second).at(0)->bind(memory.add_master("second"));
    memory.complete();
    load(memory, program);
    sc_core::sc_start();
    std::array<unsigned char, 2> count{};
    memory.peek(04000, count);
    CHECK(count[0] + 256 * count[1] == 2000);
}

TEST_CASE("two processors that share memory with no bus are warned that locks do not hold") {
    const Program program = program_from("a.mac", ".=1000\nGO: HALT\n.END GO\n");
    const bool has_bus = GENERATE(false, true);
    const int before = sc_core::sc_report_handler::get_count("callsim/lock");
    const Kernel kernel;
    const Timebase timebase{3'000'000};
    MemorySystem memory{"memory", {.clock = {timebase}, .ram = ample_ram, .is_bus_timed = has_bus}};
    const auto first = bare_processor("first", program, {timebase, true, 0});
    const auto second = bare_processor("second", program, {timebase, true, 1});
    bind_all(*first, memory);
    bind_all(*second, memory);
    memory.complete();
    sc_core::sc_start();
    CHECK(sc_core::sc_report_handler::get_count("callsim/lock") - before == (has_bus ? 0 : 1));
}
