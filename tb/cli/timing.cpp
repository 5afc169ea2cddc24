#include "callsim/cli/timing.hpp"

#include "callsim/devices/scripted_terminal.hpp"
#include "callsim/run/child.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/toolchain/support/scratch_folder.hpp"

#include <nlohmann/json.hpp>
#include <sys/resource.h>

#include <chrono>

namespace callsim::cli {
namespace {

double seconds_since(std::chrono::steady_clock::time_point began) {
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - began}.count();
}

/// The yardstick: the least that a clocked SystemC model can do.
class EmptyClock : public sc_core::sc_module {
public:
    sc_core::sc_clock clock{"clock", 10, sc_core::SC_NS};
    Cycles edges = 0;

    SC_CTOR(EmptyClock) {
        SC_METHOD(count);
        sensitive << clock.posedge_event();
        dont_initialize();
    }

private:
    void count() { ++edges; }
};

} // namespace

Speed time_empty_clock(double seconds) {
    const KernelClaim kernel;
    EmptyClock model{"empty"};
    const auto began = std::chrono::steady_clock::now();
    do {
        sc_core::sc_start(model.clock.period() * longest_run_ahead);
    } while (seconds_since(began) < seconds);
    return {static_cast<double>(model.edges) / seconds_since(began)};
}

Speed time_program(const Program& program, const TimedOutput* output, double seconds) {
    ScriptedTerminal terminal;
    Simulation simulation{program, terminal};
    const ScratchFolder folder;
    RecordingRequest request;
    if (output != nullptr) {
        request.*output->member = folder / output->name;
    }
    Recordings recordings{simulation, request};
    const auto began = std::chrono::steady_clock::now();
    const Stop stop = simulation.run(never, [&](Cycles now) {
        recordings.keep_up(now);
        return now == 0 || seconds_since(began) < seconds;
    });
    if (output != nullptr && output->is_streamed) {
        recordings.finish(stop);
    }
    if (stop.reason == Stop::Reason::fault || stop.reason == Stop::Reason::mismatch) {
        throw std::logic_error{"the benchmark failed: " + describe_stop(simulation, stop)};
    }
    const double spent = seconds_since(began);
    return {static_cast<double>(simulation.processor().cycles()) / spent,
            static_cast<double>(simulation.processor().instructions()) / spent};
}

long peak_kilobytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

long time_round(Contender& contender, double seconds) {
    const auto [cycles, instructions, kilobytes] =
        run_in_child([&](const Ask&) {
            const Speed speed = contender.measure(seconds);
            return std::tuple{speed.cycles, speed.instructions, peak_kilobytes()};
        }).get<std::tuple<double, double, long>>();
    if (cycles + instructions > contender.best.cycles + contender.best.instructions) {
        contender.best = {cycles, instructions};
    }
    return kilobytes;
}

} // namespace callsim::cli
