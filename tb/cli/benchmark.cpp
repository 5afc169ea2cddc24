#include "callsim/cli/commands.hpp"
#include "callsim/devices/scripted_terminal.hpp"
#include "callsim/microcode/source.hpp"
#include "callsim/run/child.hpp"
#include "callsim/run/examples.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/toolchain/support/scratch_folder.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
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
    const KernelClaim kernel;
    EmptyClock model{"empty"};
    const std::clock_t began = std::clock();
    do {
        sc_core::sc_start(model.clock.period() * longest_run_ahead);
    } while (seconds_since(began) < seconds);
    return {static_cast<double>(model.edges) / seconds_since(began)};
}

/// An output of a run, and the name of its file.
struct Output {
    std::string_view option;
    std::filesystem::path RecordingRequest::*member;
    const char* name;
};

constexpr std::array timed_outputs = {Output{"--stats", &RecordingRequest::statistics, "s.json"},
                                      Output{"--report", &RecordingRequest::report, "r.html"},
                                      Output{"--trace", &RecordingRequest::trace, "t.txt"},
                                      Output{"--bus-trace", &RecordingRequest::bus_trace, "b.csv"},
                                      Output{"--wave FST", &RecordingRequest::wave, "w.fst"}};

Speed time_program(const Program& program, const Output* output, double seconds) {
    ScriptedTerminal terminal;
    Simulation simulation{program, terminal};
    const ScratchFolder folder;
    RecordingRequest request;
    if (output != nullptr) {
        request.*output->member = folder / output->name;
    }
    Recordings recordings{simulation, request};
    const std::clock_t began = std::clock();
    const Stop stop = simulation.run(never, [&](Cycles now) {
        recordings.keep_up(now);
        return now == 0 || seconds_since(began) < seconds;
    });
    recordings.finish(stop);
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
    bool is_timed_once = false;
    Speed best{};
};

long peak_kilobytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

/// Times a contender in a process of its own, and returns the most memory that this took.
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

void add_contenders(std::vector<Contender>& all, const Machine& machine) {
    const auto program_with = [&machine](std::string_view settings) {
        ProgramRequest request{machine.benchmark, std::string{machine.name}};
        std::istringstream words{std::string{settings}};
        request.assignments.assign(std::istream_iterator<std::string>{words}, {});
        return prepare_program(
            request, examples().contains(machine.benchmark) ? FileReader{read_example} : read_file);
    };
    const auto add = [&](std::string_view variant, const Program& program, const Output* output) {
        all.push_back(
            {fmt::format("{} {}", machine.name, variant),
             [program, output](double seconds) { return time_program(program, output, seconds); }});
    };
    std::vector<std::string_view> variants = machine.benchmark_variants;
    variants.insert(variants.end(), {"sim.dmi=false", "cache.size=4096 memory.model=dram"});
    for (const std::string_view variant : variants) {
        add(variant, program_with(variant), nullptr);
    }
    const Program plain = program_with("");
    if (machine.microcode_source != nullptr) {
        // The worst case: every routine is a user's.
        Program edited = plain;
        edited.microcode =
            std::make_shared<const microcode::Source>(machine.microcode_source("all"));
        add("--microcode", edited, nullptr);
    }
    for (const Output& output : timed_outputs) {
        add(output.option, plain, &output);
    }
    if (const Peer& peer = machine.peer; peer.speed != nullptr) {
        all.push_back({fmt::format("{}, on {}'s program", peer.name, machine.name),
                       [plain, &peer](double seconds) {
                           return Speed{0, peer.speed(plain, seconds)};
                       },
                       peer.is_timed_once});
    }
}

std::vector<Contender> contenders(const std::string& filter) {
    std::vector<Contender> all;
    for (const Machine& machine : machines()) {
        if (!machine.benchmark.empty()) {
            add_contenders(all, machine);
        }
    }
    std::erase_if(
        all, [&](const Contender& each) { return each.name.find(filter) == std::string::npos; });
    all.insert(all.begin(), {"empty sc_clock", time_empty_clock});
    return all;
}

} // namespace

int benchmark(const BenchmarkOptions& options) {
    std::vector<Contender> all = contenders(options.filter);
    long kilobytes = peak_kilobytes();
    for (int round = 0; round < rounds; ++round) {
        for (Contender& contender : all) {
            if (round == 0 || !contender.is_timed_once) {
                kilobytes = std::max(kilobytes, time_round(contender, options.seconds / rounds));
            }
        }
    }
    fmt::print("{:<42} {:>12} {:>18} {:>15}\n", "", "M cycles/s", "M instructions/s",
               "x empty clock");
    for (const Contender& contender : all) {
        if (const double peer = contender.best.instructions; contender.best.cycles == 0) {
            fmt::print("{:<42} {:>31}\n", contender.name,
                       peer == 0 ? "not installed" : fmt::format("{:.2f}", peer / 1e6));
            continue;
        }
        fmt::print("{:<42} {:>12.1f} {:>18.2f} {:>15.2f}\n", contender.name,
                   contender.best.cycles / 1e6, contender.best.instructions / 1e6,
                   contender.best.cycles / all.front().best.cycles);
    }
    fmt::print("peak memory: {} MB\n", kilobytes / 1024);
    return succeeded;
}

} // namespace callsim::cli
