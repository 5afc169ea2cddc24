#include "callsim/cli/commands.hpp"
#include "callsim/cli/signals.hpp"
#include "callsim/regress/verdict.hpp"
#include "callsim/run/examples.hpp"
#include "callsim/run/shell.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/scratch_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

namespace callsim::cli {
namespace {

using regress::Entry;
using regress::Verdict;

/// Finds the manifest of our firmware: the checkout's, or else a copy of the built-in one.
RegressOptions with_own_manifest(RegressOptions options, const ScratchFolder& scratch) {
    options.manifest = "firmware/regress.toml";
    if (!options.accept && !std::filesystem::exists(options.manifest)) {
        if (options.batch.slurm.is_on) {
            throw InputError{"callsim: error: --slurm needs a manifest that every node can read"};
        }
        fmt::print(
            stderr,
            "running the built-in firmware; \"callsim examples -o firmware\" writes it out\n");
        if (!options.junit.empty()) {
            options.junit = std::filesystem::absolute(options.junit);
        }
        write_examples(scratch / "firmware");
        std::filesystem::current_path(scratch.path());
    }
    return options;
}

std::vector<Entry> chosen_entries(const std::filesystem::path& manifest,
                                  const RegressOptions& options) {
    std::vector<Entry> entries = regress::read_manifest(manifest);
    std::erase_if(entries, [&options](const Entry& entry) {
        return entry.name.find(options.filter) == std::string::npos ||
               (!options.tags.empty() &&
                std::ranges::find_first_of(entry.tags, options.tags) == entry.tags.end());
    });
    if (entries.empty()) {
        throw InputError{manifest.string() + ": error: no test has such a tag and name"};
    }
    return entries;
}

void print_verdict(const Verdict& verdict) {
    fmt::print("{} {}\n{}", verdict.has_failed() ? "FAIL" : "ok  ", verdict.name,
               verdict.has_failed() ? verdict.explanation() : "");
    flush_standard_output();
}

std::vector<Verdict> run_entries(std::span<const Entry> entries, const ScratchFolder& scratch,
                                 unsigned at_once) {
    const std::string self = std::filesystem::read_symlink("/proc/self/exe");
    const auto file = [&scratch](std::size_t index, std::string_view kind) {
        return scratch / fmt::format("{}.{}", index, kind);
    };
    std::vector<Job> jobs;
    std::vector<Verdict> verdicts;
    for (std::size_t index = 0; index < entries.size(); ++index) {
        const Entry& entry = entries[index];
        std::vector<std::string> arguments = entry.arguments();
        arguments.insert(arguments.begin(), self);
        arguments.insert(arguments.end(), {"--stats", file(index, "json")});
        jobs.push_back({arguments, scratch.write(file(index, "in"), entry.input),
                        file(index, "out"), file(index, "err"), entry.timeout});
        verdicts.push_back({entry.name});
    }
    const auto report = [&](std::size_t index, const Ending& ending) {
        print_verdict(verdicts[index] =
                          judge(entries[index], jobs[index], file(index, "json"), ending));
    };
    run_jobs(jobs, at_once, report, was_interrupted);
    return verdicts;
}

std::filesystem::path verdict_file(const std::filesystem::path& folder, std::size_t entry) {
    return folder / fmt::format("{}.json", entry);
}

int run_task(const std::vector<Entry>& entries, const ScratchFolder& scratch,
             const RegressOptions& options) {
    const auto [first, end] = options.batch.slurm.slice_of(entries.size());
    std::size_t index = first;
    for (const Verdict& verdict : run_entries(std::span{entries}.subspan(first, end - first),
                                              scratch, options.batch.at_once())) {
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
    std::vector<std::string> arguments{"regress", as_argument(options.manifest), "--verdicts",
                                       folder};
    for (const std::string& tag : options.tags) {
        arguments.push_back("--tag=" + tag);
    }
    if (!options.filter.empty()) {
        arguments.push_back("--filter=" + options.filter);
    }
    run_array({options.batch.for_task(arguments), folder, entries.size(),
               [&](std::size_t entry) { return exists(verdict_file(folder, entry)); }},
              options.batch.slurm, was_interrupted);
    std::vector<Verdict> verdicts;
    bool is_whole = true;
    for (const Entry& entry : entries) {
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

/// Writes new figures into the manifest, which turns the tests that differed only in them to
/// passes.
void accept_figures(std::vector<Verdict>& verdicts, const std::string& text, OutputFile& manifest) {
    std::vector<regress::Figure> figures;
    for (Verdict& verdict : verdicts) {
        if (!verdict.new_figures.empty()) {
            figures.insert(figures.end(), verdict.new_figures.begin(), verdict.new_figures.end());
            verdict.differences.clear();
        }
    }
    if (read_file(manifest.path()) != text) {
        throw InputError{manifest.path().string() +
                         ": error: the manifest changed during the run; it is left as it is"};
    }
    manifest.write(with_figures(text, figures));
    manifest.commit();
    fmt::print("accepted {} new figures into {}\n", figures.size(), manifest.path().string());
}

} // namespace

int run_regressions(const RegressOptions& given) {
    catch_interrupts();
    const ScratchFolder scratch;
    const RegressOptions options =
        given.manifest.empty() ? with_own_manifest(given, scratch) : given;
    const std::filesystem::path& manifest = options.manifest;
    const std::string text = options.accept ? read_file(manifest) : "";
    const std::vector<Entry> entries = chosen_entries(manifest, options);
    if (options.batch.slurm.task) {
        return run_task(entries, scratch, options);
    }

    std::vector<std::filesystem::path> inputs{manifest};
    for (const Entry& entry : entries) {
        inputs.insert(inputs.end(),
                      {entry.program.path, entry.program.board, entry.program.config});
    }
    OutputFiles outputs{inputs};
    OutputFile* junit = options.junit.empty() ? nullptr : &outputs.open(options.junit);
    std::optional<OutputFile> accepted;
    if (options.accept) {
        accepted.emplace(manifest);
    }

    std::vector<Verdict> verdicts = options.batch.slurm.is_on
                                        ? run_under_slurm(entries, options)
                                        : run_entries(entries, scratch, options.batch.at_once());
    if (accepted) {
        accept_figures(verdicts, text, *accepted);
    }
    if (junit != nullptr) {
        junit->write(junit_xml(manifest.stem().string(), verdicts));
    }
    outputs.commit();

    const auto failures = std::ranges::count_if(verdicts, &Verdict::has_failed);
    const auto run = std::ranges::count(verdicts, true, &Verdict::has_run);
    fmt::print("{} passed, {} failed\n", run - failures, failures);
    return was_interrupted() ? interrupted : failures == 0 ? succeeded : failed;
}

} // namespace callsim::cli
