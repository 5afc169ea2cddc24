#include "callsim/observe/conveyor.hpp"
#include "callsim/observe/traces.hpp"
#include "callsim/run/recordings.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"
#include "callsim/testing_runs/runs.hpp"
#include "callsim/testing_runs/wave_file.hpp"

#include <fmt/format.h>

#include <atomic>
#include <random>

using namespace callsim;

namespace {

struct TwoProbes : sc_core::sc_module {
    Probe pacer{"pacer", 8};
    Probe mixed{"mixed", 8};

    explicit TwoProbes(const sc_core::sc_module_name& name) : sc_module{name} {}
};

} // namespace

TEST_CASE("a conveyor keeps its order, and holds back whoever gets ahead of it") {
    constexpr std::uint64_t count = 1'000'000;
    std::atomic<std::uint64_t> taken = 0;
    bool is_in_order = true;
    bool has_used_a_thread = false;
    Conveyor conveyor{[&, first = std::this_thread::get_id()](Records::Reader numbers) {
        std::this_thread::sleep_for(std::chrono::milliseconds{2});
        has_used_a_thread = has_used_a_thread || std::this_thread::get_id() != first;
        while (!numbers.is_done()) {
            is_in_order = numbers.take<std::uint64_t>() == taken++ && is_in_order;
        }
    }};
    std::uint64_t longest_lead = 0;
    for (std::uint64_t number = 0; number < count; ++number) {
        conveyor.put(number);
        longest_lead = std::max(longest_lead, number + 1 - taken);
    }
    conveyor.drain();
    CHECK(taken == count);
    CHECK(is_in_order);
    CHECK(has_used_a_thread);
    CHECK(longest_lead * sizeof count <= (Conveyor::most_batches + 1) * Conveyor::batch_bytes);
}

TEST_CASE("what a conveyor's thread throws comes back to the first") {
    Conveyor conveyor{[](Records::Reader) { throw std::length_error{"too much"}; }};
    for (std::uint64_t number = 0; number < 1'000'000; ++number) {
        conveyor.put(number);
    }
    conveyor.drain();
    CHECK_THROWS_AS(conveyor.check(), std::length_error);
}

TEST_CASE("a caller's own lines keep their places in a trace") {
    const testing::ScratchFolder folder;
    const Program program = testing::firmware("programs/pdp11/benchmark.mac");
    testing::Run run{program};
    OutputFile file{folder / "trace.txt"};
    trace_instructions(file, run.simulation().processor(), program.machine->radix);
    std::vector<std::size_t> marked;
    std::size_t lines = 1;
    run.simulation().processor().retired.listen([&](const Retirement&) {
        if (++lines % 5000 == 0) {
            file.write("mark\n");
            marked.push_back(lines++);
        }
    });
    run.until(500'000);
    file.commit();

    std::vector<std::size_t> found;
    std::istringstream text{read_file(folder / "trace.txt")};
    std::size_t read = 0;
    for (std::string line; std::getline(text, line); ++read) {
        if (line == "mark") {
            found.push_back(read);
        }
    }
    CHECK(read == lines);
    CHECK(found.size() > 3);
    CHECK(found == marked);
}

TEST_CASE("a trace shows the new text of an instruction that has been changed") {
    const testing::ScratchFolder folder;
    testing::Run run{testing::program_from("t.mac", "\t.ASECT\n\t.=1000\nGO:\tMOV #2,R1\n"
                                                    "L:\tMOV #5,R0\n\tINC L+2\n\tSOB R1,L\n"
                                                    "\tHALT\n\t.END GO\n")};
    Recordings recordings{run.simulation(), {.trace = folder / "trace.txt"}};
    recordings.finish(run.until().stop());
    CHECK_THAT(read_file(folder / "trace.txt"),
               Catch::Contains("MOV #5,R0") && Catch::Contains("MOV #6,R0"));
}

TEST_CASE("a waveform holds the last value given for each cycle, however far ahead") {
    const unsigned seed = GENERATE(1U, 2U, 3U);
    const Cycles from = GENERATE(0, 700);
    constexpr Cycles end = 20'000;
    constexpr Timebase timebase{1'000'000};
    const testing::ScratchFolder folder;
    const Kernel kernel;
    TwoProbes top{"top"};
    OutputFile file{folder / "run.vcd"};
    WaveRecorder recorder{file, top, timebase, {from}};

    std::mt19937 random{seed};
    std::map<Cycles, unsigned> given{{0, 0}};
    for (Cycles now = from; now < end; now += random() % 3) {
        const auto value = static_cast<unsigned>(random() % 3);
        top.pacer.set(now, 1);
        if (const Cycles later = now + random() % 200; random() % 2 == 0) {
            top.mixed.schedule(later, given[later] = value);
        } else {
            top.mixed.set(now, given[now] = value);
        }
    }
    recorder.finish(end);
    file.commit();

    const testing::Waves waves = testing::read_waves(folder / "run.vcd");
    std::size_t wrong = 0;
    for (Cycles cycle = from; cycle < end; ++cycle) {
        const unsigned value = std::prev(given.upper_bound(cycle))->second;
        wrong += testing::value_at(waves, "top.mixed", cycle * timebase.period()) !=
                 fmt::format("{:b}", value);
    }
    CHECK(wrong == 0);
}
