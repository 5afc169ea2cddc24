#include "callsim/cli/commands.hpp"
#include "callsim/cli/signals.hpp"
#include "callsim/regstack/errors.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/verify/regstack_bench.hpp"

#include <fmt/format.h>

namespace callsim::cli {
namespace {

void print_coverage(std::string_view kind, const verify::Counts& counts, bool lists_all) {
    const auto reached =
        std::ranges::count_if(counts, [](const auto& point) { return point.second != 0; });
    fmt::print("{} coverage: {} of {} points\n", kind, reached, counts.size());
    for (const auto& [name, hits] : counts) {
        if (lists_all || hits == 0) {
            fmt::print("  {:<44} {:>10}\n", name, hits == 0 ? "missed" : std::to_string(hits));
        }
    }
}

ExitStatus run_bench(verify::RegstackBench& bench, const VerifyOptions& options) {
    try {
        bench.run(options.cycles, [] { return !was_interrupted(); });
        return was_interrupted() ? interrupted : succeeded;
    } catch (const std::runtime_error& failure) {
        const Cycles cycle = bench.cycles();
        fmt::print(stderr,
                   "{}\nreplay: callsim verify regstack --seed {} --cycles {} --wave mismatch.fst "
                   "--wave-from {}\n",
                   failure.what(), options.seed, cycle + 1,
                   cycle - std::min(cycle, replayed_cycles));
        return dynamic_cast<const regstack::Mismatch*>(&failure) != nullptr ? disagreement : failed;
    }
}

} // namespace

int verify_regstack(const VerifyOptions& options) {
    if (options.cycles == 0) {
        throw SettingError{"--cycles must be at least 1"};
    }
    const KernelClaim kernel;
    verify::RegstackBench bench{"verify", options.seed};
    catch_interrupts();
    OutputFiles outputs{{}};
    std::optional<WaveRecorder> waves;
    if (!options.wave.empty()) {
        waves.emplace(outputs.open(options.wave), bench, verify::RegstackBench::timebase,
                      WaveRecorder::Window{options.wave_from});
    }

    const ExitStatus status = run_bench(bench, options);
    if (waves) {
        waves->finish(bench.cycles());
    }
    outputs.commit();
    if (status == succeeded || status == interrupted) {
        print_coverage("functional", bench.functional_coverage(), true);
        print_coverage("line", cosim::line_coverage(), false);
        fmt::print("model, RTL and plain stack agree for {} cycles with seed {}\n", bench.cycles(),
                   options.seed);
    }
    return status;
}

} // namespace callsim::cli
