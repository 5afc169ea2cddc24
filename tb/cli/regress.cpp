#include "callsim/cli/regress_jobs.hpp"
#include "callsim/cli/signals.hpp"
#include "callsim/regress/accept.hpp"
#include "callsim/regress/last_run.hpp"
#include "callsim/regress/results.hpp"
#include "callsim/run/examples.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/scratch_folder.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <set>

namespace callsim::cli {
namespace {

using regress::Entry;
using regress::Verdict;

/// Finds the manifest of our firmware: the checkout's, or else a copy of the built-in one.
void choose_own_manifest(RegressOptions& options, std::optional<ScratchFolder>& copy) {
    options.manifest = "firmware/regress.toml";
    if (options.accept || std::filesystem::exists(options.manifest)) {
        return;
    }
    if (options.batch.slurm.is_on) {
        throw InputError{"callsim: error: --slurm needs a manifest that every node can read"};
    }
    fmt::print(stderr,
               "running the built-in firmware; \"callsim examples -o firmware\" writes it out\n");
    for (auto* path : {&options.junit, &options.results, &options.baseline, &options.waves}) {
        if (!path->empty()) {
            *path = std::filesystem::absolute(*path);
        }
    }
    write_examples(copy.emplace() / "firmware");
    std::filesystem::current_path(copy->path());
}

std::vector<Entry> chosen_entries(const std::vector<Entry>& all, const RegressOptions& options) {
    for (const std::string& name : options.names) {
        if (std::ranges::count(all, name, &Entry::name) == 0) {
            throw InputError{fmt::format("{}: error: no test is named {}",
                                         options.manifest.string(), quote(name))};
        }
    }
    std::vector<Entry> entries;
    std::ranges::copy_if(all, std::back_inserter(entries), [&options](const Entry& entry) {
        return entry.name.find(options.filter) != std::string::npos &&
               (options.names.empty() || std::ranges::count(options.names, entry.name) != 0) &&
               (options.tags.empty() ||
                std::ranges::find_first_of(entry.tags, options.tags) != entry.tags.end());
    });
    if (entries.empty()) {
        throw InputError{options.manifest.string() + ": error: no test has such a tag and name"};
    }
    return entries;
}

/// A quoted argument, which CMake takes as it is.
std::string cmake_word(const std::string& text) {
    std::string word = "\"";
    for (const char letter : text) {
        word += letter == '"' || letter == '\\' || letter == '$' ? "\\" : "";
        word += letter == '\r' ? "\\r" : std::string{letter};
    }
    return word + '"';
}

void list_entries(const std::vector<Entry>& entries, bool is_for_ctest) {
    for (const Entry& entry : entries) {
        std::string tags;
        for (const std::string& tag : entry.tags) {
            tags += " " + cmake_word(tag);
        }
        // cmake/RegressionTests.cmake defines this command.
        fmt::print("{}\n", is_for_ctest
                               ? fmt::format("callsim_regression({} {}{})", cmake_word(entry.name),
                                             entry.timeout.count(), tags)
                               : entry.name);
    }
}

/// The files that a regression writes. None may be one that it reads.
class Reports {
public:
    Reports(const RegressOptions& options, const std::vector<Entry>& all)
        : options_{options}, outputs_{inputs_of(all)} {
        if (!options.junit.empty()) {
            junit_ = &outputs_.open(options.junit);
        }
        if (!options.results.empty()) {
            results_ = &outputs_.open(options.results);
        }
    }

    void write(const std::vector<Verdict>& verdicts) {
        if (junit_ != nullptr) {
            junit_->write(junit_xml(options_.manifest.stem().string(), verdicts));
        }
        if (results_ != nullptr) {
            results_->write(regress::results_text(verdicts));
        }
        outputs_.commit();
    }

private:
    /// These are known before any test runs, and count even if their test is not chosen.
    static std::vector<std::filesystem::path> inputs_of(const std::vector<Entry>& all) {
        std::set<std::filesystem::path> inputs;
        for (const Entry& entry : all) {
            inputs.insert({entry.program.path, entry.program.board, entry.program.config});
        }
        return {inputs.begin(), inputs.end()};
    }

    const RegressOptions& options_;
    OutputFiles outputs_;
    OutputFile* junit_ = nullptr;
    OutputFile* results_ = nullptr;
};

/// Writes new figures into the manifest, which turns the tests that differed only in them to
/// passes.
void accept_into(OutputFile& manifest, const std::string& text, const std::vector<Entry>& all,
                 std::vector<Verdict>& verdicts) {
    if (read_file(manifest.path()) != text) {
        throw InputError{manifest.path().string() +
                         ": error: the manifest changed during the run; it is left as it is"};
    }
    const regress::Acceptance accepted = accept_figures(manifest.path(), text, all, verdicts);
    if (accepted.text != text) {
        manifest.write(accepted.text);
        manifest.commit();
    }
    for (const std::string& note : accepted.notes) {
        fmt::print("{}\n", note);
    }
    fmt::print("accepted {} new figures into {}\n", accepted.count, manifest.path().string());
}

int summarise(const std::vector<Verdict>& verdicts) {
    const auto failures = std::ranges::count_if(verdicts, &Verdict::has_failed);
    const auto run = std::ranges::count(verdicts, true, &Verdict::has_run);
    const auto left = std::ssize(verdicts) - run;
    fmt::print("{} passed, {} failed{}\n", run - failures, failures,
               left != 0 ? fmt::format(", {} not run", left) : "");
    return was_interrupted() ? interrupted : failures == 0 ? succeeded : failed;
}

} // namespace

int run_regressions(const RegressOptions& given) {
    catch_interrupts();
    RegressOptions options = given;
    std::optional<ScratchFolder> built_in;
    if (options.manifest.empty()) {
        choose_own_manifest(options, built_in);
    }
    const std::string text = options.accept ? read_file(options.manifest) : "";
    const std::vector<Entry> all = regress::read_manifest(options.manifest);
    std::vector<Entry> entries = chosen_entries(all, options);
    if (options.batch.slurm.task) {
        return run_slurm_task(entries, options);
    }
    const regress::LastRun last_run{built_in ? "" : options.manifest};
    if (options.reruns_failed) {
        last_run.keep_failed(entries);
    }
    if (options.lists || options.lists_for_ctest) {
        list_entries(entries, options.lists_for_ctest);
        return succeeded;
    }

    std::optional<regress::Baseline> baseline;
    if (!options.baseline.empty()) {
        baseline.emplace(options.baseline, read_file(options.baseline));
    }
    Reports reports{options, all};
    std::optional<OutputFile> accepted;
    if (options.accept) {
        accepted.emplace(options.manifest);
    }

    std::vector<Verdict> verdicts =
        options.batch.slurm.is_on ? run_under_slurm(entries, options) : run_here(entries, options);
    if (accepted) {
        accept_into(*accepted, text, all, verdicts);
    }
    last_run.record(verdicts);
    reports.write(verdicts);
    if (baseline) {
        fmt::print("{}", baseline->changes(all, verdicts));
    }
    return summarise(verdicts);
}

} // namespace callsim::cli
