#include "callsim/cli/commands.hpp"
#include "callsim/cli/signals.hpp"
#include "callsim/run/shell.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/study/baseline.hpp"
#include "callsim/study/findings.hpp"
#include "callsim/study/layouts.hpp"
#include "callsim/study/results.hpp"
#include "callsim/study/runner.hpp"

#include <fmt/format.h>

namespace callsim::cli {
namespace {

constexpr std::size_t most_failures_shown = 5;

std::vector<std::string> sweep_arguments(const SweepOptions& options) {
    return {"sweep", as_argument(options.study), "-o", as_argument(options.folder)};
}

/// Returns how many runs were there already.
std::size_t run_points(study::Runner& runner, std::size_t count, const SweepOptions& options) {
    const BatchOptions& batch = options.batch;
    if (!batch.slurm.is_on) {
        return runner.run(batch.slurm.slice_of(count), batch.at_once(), was_interrupted, true);
    }
    runner.forget_mishaps(was_interrupted);
    std::size_t reused = 0;
    for (std::size_t point = 0; point < count && !was_interrupted(); ++point) {
        reused += runner.is_done(point) ? 1 : 0;
    }
    run_array({batch.for_task(sweep_arguments(options)), options.folder / "slurm", count,
               [&runner](std::size_t point) { return runner.is_done(point); }},
              batch.slurm, was_interrupted);
    return reused;
}

std::size_t print_failures(const study::Json& rows) {
    std::size_t failures = 0;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        const study::Json& row = rows[index];
        if (row["status"] != "ok" && ++failures <= most_failures_shown) {
            fmt::print(stderr, "point {} ({}) failed: {}\n", index + 1,
                       row["program"].get<std::string>(), row["error"].get<std::string>());
        }
    }
    return failures;
}

} // namespace

int sweep(const SweepOptions& options) {
    const study::Study study = study::read_study(options.study);
    const study::Study runs = study::runs_of(study);
    const std::size_t count = runs.points.size();
    study::Runner runner{runs, options.folder / "points"};
    catch_interrupts();
    if (options.batch.slurm.task) {
        run_points(runner, count, options);
        return was_interrupted() ? interrupted : succeeded;
    }
    OutputFiles outputs{study.inputs};
    OutputFile& csv = outputs.open(options.folder / "results.csv");
    OutputFile& json = outputs.open(options.folder / "results.json");
    OutputFile& report =
        outputs.open(options.report.empty() ? options.folder / "report.html" : options.report);
    OutputFile* means =
        study.baselines.empty() ? nullptr : &outputs.open(options.folder / "means.csv");

    const std::size_t reused = run_points(runner, count, options);
    if (was_interrupted()) {
        fmt::print(stderr, "interrupted; the same command resumes the study\n");
        return interrupted;
    }
    std::vector<study::Json> results;
    for (std::size_t run = 0; run < count; ++run) {
        results.push_back(
            runner.result_of(run).value_or(study::failure("its Slurm task ended before it did")));
    }
    study::Findings findings = findings_of(study, std::move(results));
    const std::size_t failures = print_failures(findings.rows);
    for (const std::string& warning : findings.warnings) {
        fmt::print(stderr, "{}: warning: {}\n", options.study.string(), warning);
    }
    csv.write(study::csv_of(findings.rows));
    study::Json document = document_of(study, std::move(findings.rows));
    if (means != nullptr) {
        means->write(study::csv_of(findings.means));
        document["means"] = findings.means;
    }
    json.write(json_text(document));
    report.write(report_of(study, std::move(document),
                           "callsim " + shell_command(sweep_arguments(options))));
    outputs.commit();
    if (means != nullptr) {
        fmt::print("{}", study::means_table(findings.means));
        flush_standard_output();
    }
    const std::size_t points = study.points.size();
    fmt::print(stderr, "{} points: {} failed, {}{} were there already\nresults: {}\nreport: {}\n",
               points, failures, reused,
               count == points ? "" : fmt::format(" of their {} runs", count), csv.path().string(),
               report.path().string());
    return failures == 0 ? succeeded : failed;
}

} // namespace callsim::cli
