#include "callsim/cli/commands.hpp"
#include "callsim/cli/suite_speeds.hpp"
#include "callsim/microcode/source.hpp"
#include "callsim/run/examples.hpp"
#include "callsim/run/statistics.hpp"

#include <fmt/format.h>

#include <iterator>
#include <sstream>

namespace callsim::cli {
namespace {

/// Each line is the best of several rounds, taken in turn, so that other load hits all alike.
constexpr int rounds = 5;

constexpr std::array timed_outputs = {
    TimedOutput{"--stats", &RecordingRequest::statistics, "s.json", false},
    TimedOutput{"--report", &RecordingRequest::report, "r.html", false},
    TimedOutput{"--trace", &RecordingRequest::trace, "t.txt"},
    TimedOutput{"--bus-trace", &RecordingRequest::bus_trace, "b.csv"}, timed_waves};

void add_contenders(std::vector<Contender>& all, const Machine& machine) {
    const auto program_with = [&machine](std::string_view settings) {
        ProgramRequest request{machine.benchmark, std::string{machine.name}};
        std::istringstream words{std::string{settings}};
        request.assignments.assign(std::istream_iterator<std::string>{words}, {});
        return prepare_program(
            request, examples().contains(machine.benchmark) ? FileReader{read_example} : read_file);
    };
    const auto add = [&](std::string_view variant, const Program& program,
                         const TimedOutput* output) {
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
    for (const TimedOutput& output : timed_outputs) {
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
    SuiteSpeeds suite{options.filter};
    long kilobytes = peak_kilobytes();
    for (int round = 0; round < rounds; ++round) {
        for (Contender& contender : all) {
            if (round == 0 || !contender.is_timed_once) {
                kilobytes = std::max(kilobytes, time_round(contender, options.seconds / rounds));
            }
        }
        kilobytes = std::max(kilobytes, suite.time_round(options.seconds / rounds));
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
    fmt::print("{}", suite.table(all.front().best.cycles));
    fmt::print("peak memory: {} MB\n", kilobytes / 1024);
    return succeeded;
}

} // namespace callsim::cli
