#include "callsim/cli/commands.hpp"
#include "callsim/cli/signals.hpp"
#include "callsim/cosim/loaded_model.hpp"
#include "callsim/regstack/settings.hpp"
#include "callsim/run/configuration.hpp"
#include "callsim/run/shell.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/verify/regstack_bench.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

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

cosim::RtlChoice rtl_of(const VerifyOptions& options) {
    cosim::RtlChoice choice{{options.rtl.begin(), options.rtl.end()}};
    for (const std::string& flags : options.rtl_flags) {
        std::ranges::copy(cosim::split_words(flags), std::back_inserter(choice.flags));
    }
    return choice;
}

bool has_file_for(const VerifyOptions& options, regstack::Design design) {
    const std::string name = fmt::format("{}.sv", cosim::module_name(design));
    return std::ranges::any_of(options.rtl, [&](const std::filesystem::path& given) {
        std::error_code unreadable;
        return given.filename() == name || exists(given / name, unreadable);
    });
}

/// The design that is asked for, or else each that the RTL has.
std::vector<regstack::Design> designs_of(const VerifyOptions& options) {
    using enum regstack::Design;
    if (!options.assignments.empty()) {
        Settings settings;
        settings.declare(regstack::design_setting);
        apply_assignments(settings, options.assignments);
        return {regstack::design_named(settings.get(regstack::design_setting))};
    }
    const bool names_top = std::ranges::any_of(rtl_of(options).flags, [](const std::string& flag) {
        return flag.starts_with("-top") || flag.starts_with("--top");
    });
    if (names_top || (!options.rtl.empty() && !has_file_for(options, pipelined))) {
        return {plain};
    }
    if (options.rtl.empty() || has_file_for(options, plain)) {
        return {plain, pipelined};
    }
    return {pipelined};
}

std::vector<cosim::Variant> variants_of(const VerifyOptions& options) {
    const cosim::RtlChoice choice = rtl_of(options);
    std::vector<cosim::Variant> variants;
    for (const regstack::Design design : designs_of(options)) {
        std::set<unsigned> depths{options.depths.begin(), options.depths.end()};
        for (const cosim::Variant& built_in : cosim::variants()) {
            if (built_in.design != design || !options.depths.empty()) {
                continue;
            }
            if (choice.is_default()) {
                variants.push_back(built_in);
            } else {
                depths.insert(built_in.depth);
            }
        }
        // Each build takes seconds, so no depth has a second one just to count lines.
        for (const unsigned depth : depths) {
            variants.push_back(cosim::loaded_variant(choice, design, depth, true));
        }
    }
    return variants;
}

std::string replay_of(const VerifyOptions& options, Cycles cycle) {
    std::vector<std::string> words{"callsim", "verify", "regstack"};
    for (const std::string& file : options.rtl) {
        if (&file == &options.rtl.front()) {
            words.emplace_back("--rtl");
        }
        words.push_back(as_argument(file));
    }
    for (const std::string& flags : options.rtl_flags) {
        words.insert(words.end(), {"--rtl-flags", flags});
    }
    for (const std::string& assignment : options.assignments) {
        words.insert(words.end(), {"--set", assignment});
    }
    if (!options.depths.empty()) {
        words.insert(words.end(), {"--depth", fmt::format("{}", fmt::join(options.depths, ","))});
    }
    if (options.compare != VerifyOptions{}.compare) {
        words.insert(words.end(), {"--compare", options.compare});
    }
    return fmt::format("{} --seed {} --cycles {} --wave mismatch.fst --wave-from {}",
                       shell_command(words), options.seed, cycle + 1,
                       cycle - std::min(cycle, replayed_cycles));
}

ExitStatus run_bench(verify::RegstackBench& bench, const VerifyOptions& options) {
    try {
        bench.run(options.cycles, [] { return !was_interrupted(); });
        return was_interrupted() ? interrupted : succeeded;
    } catch (const std::runtime_error& failure) {
        fmt::print(stderr, "{}\nreplay: {}\n", failure.what(), replay_of(options, bench.cycles()));
        const bool blames_rtl = options.compare == "data" ||
                                dynamic_cast<const regstack::Mismatch*>(&failure) != nullptr;
        return blames_rtl ? disagreement : failed;
    }
}

} // namespace

int verify_regstack(const VerifyOptions& options) {
    if (options.cycles == 0) {
        throw SettingError{"--cycles must be at least 1"};
    }
    const bool compares_data = options.compare == "data";
    OutputFiles outputs{cosim::rtl_inputs(rtl_of(options))};
    const KernelClaim kernel;
    verify::RegstackBench bench{"verify", options.seed, variants_of(options),
                                compares_data ? verify::Timing::its_own
                                              : verify::Timing::of_the_model};
    catch_interrupts();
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
        fmt::print("{}RTL and plain stack agree for {} cycles with seed {}\n",
                   compares_data ? "" : "model, ", bench.cycles(), options.seed);
    }
    return status;
}

} // namespace callsim::cli
