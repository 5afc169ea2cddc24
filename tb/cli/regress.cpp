#include "callsim/cli/commands.hpp"
#include "callsim/cli/signals.hpp"
#include "callsim/regress/verdict.hpp"
#include "callsim/run/examples.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/scratch_folder.hpp"

#include <fmt/core.h>

#include <thread>

namespace callsim::cli {
namespace {

using regress::Entry;
using regress::Verdict;

/// Finds the manifest of our firmware: the checkout's, or else a copy of the built-in one.
RegressOptions with_own_manifest(RegressOptions options, const ScratchFolder& scratch) {
    options.manifest = "firmware/regress.toml";
    if (!options.accept && !std::filesystem::exists(options.manifest)) {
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

std::vector<Verdict> run_entries(const std::vector<Entry>& entries, const ScratchFolder& scratch,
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
        const Verdict& verdict = verdicts[index] =
            judge(entries[index], jobs[index], file(index, "json"), ending);
        fmt::print("{} {}\n{}", verdict.has_failed() ? "FAIL" : "ok  ", verdict.name,
                   verdict.has_failed() ? verdict.explanation() : "");
        flush_standard_output();
    };
    run_jobs(jobs, at_once, report, was_interrupted);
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

    std::vector<Verdict> verdicts = run_entries(
        entries, scratch,
        options.jobs != 0 ? options.jobs : std::max(1U, std::thread::hardware_concurrency()));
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
