#include "callsim/cli/regress_jobs.hpp"

#include "callsim/cli/signals.hpp"
#include "callsim/regress/observations.hpp"
#include "callsim/run/rerun.hpp"
#include "callsim/run/shell.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/toolchain/support/cache.hpp"
#include "callsim/toolchain/support/files_read.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/scratch_folder.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <set>

namespace callsim::cli {
namespace {

using regress::Entry;
using regress::Verdict;

void print_verdict(const Verdict& verdict) {
    fmt::print("{} {}\n{}", verdict.has_failed() ? "FAIL" : "ok  ", verdict.name,
               verdict.has_failed() ? verdict.explanation() : "");
    flush_standard_output();
}

/// A copy of this process does the work, with its streams in a folder. Unlike another program, it
/// can look into the simulation when that ends.
Job job_in(const std::filesystem::path& folder, const Entry& entry, std::function<int()> work) {
    make_folder(folder);
    Job job{{std::filesystem::read_symlink("/proc/self/exe")},
            folder / "in",
            folder / "out",
            folder / "err",
            entry.timeout};
    write_whole(job.input, entry.input);
    job.work = [folder, work = std::move(work)] {
        if (std::freopen((folder / "in").c_str(), "r", stdin) == nullptr ||
            std::freopen((folder / "out").c_str(), "w", stdout) == nullptr ||
            std::freopen((folder / "err").c_str(), "w", stderr) == nullptr) {
            return int{bad_input};
        }
        // What a test leaves when it is killed goes with its folder.
        setenv("TMPDIR", folder.c_str(), 1);
        const int status = status_of(work);
        std::fflush(nullptr);
        return status;
    };
    return job;
}

int run_test(const Entry& entry, const std::filesystem::path& statistics) {
    RunOptions options;
    options.program = entry.program;
    options.max_cycles = entry.max_cycles;
    options.recordings.statistics = statistics;
    options.at_end = [&](Simulation& simulation) {
        regress::save_observations(entry, simulation, statistics);
    };
    return run(options);
}

/// Tests may have any name, and two must not share a file.
std::filesystem::path wave_name(const std::string& test) {
    constexpr std::size_t longest = 80;
    std::string name = test.substr(0, longest);
    std::ranges::replace_if(
        name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
    return (name == test ? name : name + "." + digest_of({test}).substr(0, 8)) + ".fst";
}

int record_last_cycles(const Entry& entry, Cycles end, const std::filesystem::path& wave) {
    const Program program = prepare_program(entry.program);
    make_folder(wave.parent_path());
    const bool is_recorded =
        Rerun{program}.record({.wave = wave,
                               .window = {end - std::min(end, replayed_cycles), end + 1},
                               .limit = entry.max_cycles,
                               .marker = end},
                              InputLog{entry.input}, was_interrupted);
    return is_recorded ? succeeded : interrupted;
}

/// Runs each test that faulted again, to record its last cycles.
void add_waveforms(std::span<const Entry> entries, std::vector<Verdict>& verdicts,
                   const RegressOptions& options, const ScratchFolder& scratch) {
    const auto folder = [&scratch](std::size_t index) { return scratch / std::to_string(index); };
    const auto wave = [&](std::size_t index) {
        return options.waves / wave_name(entries[index].name);
    };
    const auto make_job = [&](std::size_t index) -> std::optional<Job> {
        if (!verdicts[index].has_faulted) {
            return std::nullopt;
        }
        return job_in(folder(index), entries[index], [&, index] {
            return record_last_cycles(entries[index], verdicts[index].cycles, wave(index));
        });
    };
    const auto report = [&](std::size_t index, const Ending& ending) {
        if (ending.kind == Ending::Kind::exited && ending.code == succeeded) {
            verdicts[index].waveform = wave(index);
            fmt::print("waveform of {}: {}\n", entries[index].name, wave(index).string());
        } else {
            const std::string errors = read_file(folder(index) / "err");
            fmt::print("no waveform of {}: {}", entries[index].name,
                       errors.empty() ? "the second run did not end\n" : errors);
        }
    };
    run_jobs(entries.size(), make_job, options.batch.at_once(), report, was_interrupted);
}

std::filesystem::path verdict_file(const std::filesystem::path& folder, std::size_t entry) {
    return folder / fmt::format("{}.json", entry);
}

/// What the task read that begins with an entry.
std::filesystem::path reads_file(const std::filesystem::path& folder, std::size_t entry) {
    return folder / fmt::format("{}.read", entry);
}

} // namespace

std::vector<Verdict> run_here(std::span<const Entry> entries, const RegressOptions& options) {
    const ScratchFolder scratch;
    const auto folder = [&scratch](std::size_t index) { return scratch / std::to_string(index); };
    std::map<std::size_t, Job> running;
    std::vector<Verdict> verdicts;
    for (const Entry& entry : entries) {
        verdicts.push_back({entry.name});
    }
    const auto make_job = [&](std::size_t index) -> std::optional<Job> {
        return running[index] = job_in(folder(index), entries[index], [&, index] {
                   return run_test(entries[index], folder(index) / "json");
               });
    };
    const auto report = [&](std::size_t index, const Ending& ending) {
        Verdict& verdict = verdicts[index] =
            judge(entries[index], running.extract(index).mapped(), folder(index) / "json", ending);
        if (options.results.empty() && options.baseline.empty() && !options.batch.slurm.task) {
            verdict.statistics = std::string{};
            verdict.statistics.shrink_to_fit();
        }
        std::filesystem::remove_all(folder(index));
        print_verdict(verdict);
    };
    run_jobs(entries.size(), make_job, options.batch.at_once(), report, was_interrupted);
    add_waveforms(entries, verdicts, options, scratch);
    return verdicts;
}

int run_slurm_task(std::vector<Entry> entries, const RegressOptions& options) {
    if (const std::filesystem::path chosen = options.verdicts / "chosen"; exists(chosen)) {
        const auto names = nlohmann::json::parse(read_file(chosen)).get<std::set<std::string>>();
        std::erase_if(entries,
                      [&names](const Entry& entry) { return !names.contains(entry.name); });
    }
    const auto [first, end] = options.batch.slurm.slice_of(entries.size());
    std::size_t index = first;
    const auto verdicts = run_here(std::span{entries}.subspan(first, end - first), options);
    write_whole(reads_file(options.verdicts, first), files_read::packed());
    for (const Verdict& verdict : verdicts) {
        if (verdict.has_run) {
            save_verdict(verdict_file(options.verdicts, index), verdict);
        }
        ++index;
    }
    return was_interrupted() ? interrupted : succeeded;
}

/// The folder of the verdicts and logs stays only if a task was lost.
std::vector<Verdict> run_under_slurm(const std::vector<Entry>& entries,
                                     const RegressOptions& options) {
    const std::filesystem::path folder =
        fmt::format("regress-slurm-{}-{}", std::time(nullptr), getpid());
    std::vector<std::string> names;
    std::ranges::transform(entries, std::back_inserter(names), &Entry::name);
    make_folder(folder);
    write_whole(folder / "chosen", json_text(names));
    run_array({options.batch.for_task({"regress", as_argument(options.manifest), "--verdicts",
                                       folder, "--waves", as_argument(options.waves)}),
               folder, entries.size(),
               [&](std::size_t entry) { return exists(verdict_file(folder, entry)); }},
              options.batch.slurm, was_interrupted);
    std::vector<Verdict> verdicts;
    bool is_whole = true;
    for (const Entry& entry : entries) {
        if (const auto reads = reads_file(folder, verdicts.size()); exists(reads)) {
            files_read::add_packed(read_file(reads));
        }
        std::optional<Verdict> verdict =
            regress::saved_verdict(verdict_file(folder, verdicts.size()));
        if (!verdict && !was_interrupted()) {
            is_whole = false;
            verdict = {entry.name,
                       0,
                       true,
                       {"its Slurm task ended before it did; see " + folder.string()}};
        }
        if (verdict) {
            print_verdict(*verdict);
        }
        verdicts.push_back(verdict.value_or(Verdict{entry.name}));
    }
    if (is_whole) {
        std::filesystem::remove_all(folder);
    }
    return verdicts;
}

} // namespace callsim::cli
