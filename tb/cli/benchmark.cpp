#include "callsim/cli/commands.hpp"
#include "callsim/devices/scripted_terminal.hpp"
#include "callsim/run/examples.hpp"
#include "callsim/run/statistics.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <ctime>
#include <iterator>
#include <sstream>

namespace callsim::cli {
namespace {

/// Each line is the best of several rounds, taken in turn, so that other load hits all alike.
constexpr int rounds = 5;

struct Speed {
    double cycles = 0; ///< a second of processor time
    double instructions = 0;
};

double seconds_since(std::clock_t began) {
    return static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC;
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

Speed time_empty_clock(double seconds) {
    const Kernel kernel;
    EmptyClock model{"empty"};
    const std::clock_t began = std::clock();
    do {
        sc_core::sc_start(model.clock.period() * longest_run_ahead);
    } while (seconds_since(began) < seconds);
    return {static_cast<double>(model.edges) / seconds_since(began)};
}

Speed time_program(const Program& program, double seconds) {
    ScriptedTerminal terminal;
    Simulation simulation{program, terminal};
    const std::clock_t began = std::clock();
    const Stop stop = simulation.run(
        never, [&](Cycles now) { return now == 0 || seconds_since(began) < seconds; });
    if (stop.reason != Stop::Reason::interrupt) {
        throw std::logic_error{"the benchmark ended by itself: " + describe_stop(simulation, stop)};
    }
    const double spent = seconds_since(began);
    return {static_cast<double>(simulation.processor().cycles()) / spent,
            static_cast<double>(simulation.processor().instructions()) / spent};
}

struct Contender {
    std::string name;
    std::function<Speed(double)> measure;
    Speed best{};
};

std::vector<Contender> contenders() {
    std::vector<Contender> all = {{"empty sc_clock", time_empty_clock}};
    for (const Machine& machine : machines()) {
        std::vector<std::string_view> variants = machine.benchmark_variants;
        variants.insert(variants.end(), {"sim.dmi=false", "cache.size=4096 memory.model=dram"});
        for (const std::string_view variant : variants) {
            ProgramRequest request{machine.benchmark, std::string{machine.name}};
            std::istringstream words{std::string{variant}};
            request.assignments.assign(std::istream_iterator<std::string>{words}, {});
            all.push_back({fmt::format("{} {}", machine.name, variant),
                           [program = prepare_program(request, read_example)](double seconds) {
                               return time_program(program, seconds);
                           }});
        }
    }
    return all;
}

} // namespace

int benchmark(const BenchmarkOptions& options) {
    std::vector<Contender> all = contenders();
    for (int round = 0; round < rounds; ++round) {
        for (Contender& contender : all) {
            const Speed speed = contender.measure(options.seconds / rounds);
            contender.best = speed.cycles > contender.best.cycles ? speed : contender.best;
        }
    }
    fmt::print("{:<42} {:>12} {:>18} {:>15}\n", "", "M cycles/s", "M instructions/s",
               "x empty clock");
    for (const Contender& contender : all) {
        fmt::print("{:<42} {:>12.1f} {:>18.2f} {:>15.2f}\n", contender.name,
                   contender.best.cycles / 1e6, contender.best.instructions / 1e6,
                   contender.best.cycles / all.front().best.cycles);
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("peak memory: {} MB\n", usage.ru_maxrss / 1024);
    return succeeded;
}

} // namespace callsim::cli
