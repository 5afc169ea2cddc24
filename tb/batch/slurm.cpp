#include "callsim/batch/slurm.hpp"

#include "callsim/batch/progress_bar.hpp"
#include "callsim/observe/output_file.hpp"
#include "callsim/run/shell.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/processes.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>
#include <thread>

namespace callsim::batch {
namespace {

using namespace std::chrono_literals;

/// Slurm's default MaxArraySize allows no more.
constexpr std::size_t most_tasks = 1000;

std::size_t items_a_task(std::size_t items, const SlurmOptions& options) {
    return std::max(options.per_task, (items + most_tasks - 1) / most_tasks);
}

HostResult ask_slurm(std::vector<std::string> arguments, const std::filesystem::path& script) {
    return run_host_tool({std::move(arguments)}, "slurm-client", script);
}

/// A job's number means nothing without its cluster, where a site has several.
struct Submitted {
    std::string id;
    std::string cluster; ///< empty for the local one

    /// A command of Slurm's, with this job as its last argument.
    [[nodiscard]] std::vector<std::string> in(std::vector<std::string> command) const {
        if (!cluster.empty()) {
            command.insert(command.begin() + 1, "--clusters=" + cluster);
        }
        command.push_back(id);
        return command;
    }
};

Submitted submit(const std::filesystem::path& script, const std::set<std::size_t>& tasks,
                 const SlurmOptions& options) {
    std::vector<std::string> arguments{"sbatch",
                                       "--parsable",
                                       "--job-name=callsim",
                                       "--output=task-%a.log",
                                       "--chdir=" + script.parent_path().string(),
                                       fmt::format("--array={}", fmt::join(tasks, ","))};
    arguments.insert(arguments.end(), options.for_sbatch.begin(), options.for_sbatch.end());
    arguments.push_back(script);
    const HostResult reply = ask_slurm(arguments, script);
    if (!reply.succeeded()) {
        throw InputError{fmt::format("{}: error: Slurm refused the job: {}", script.string(),
                                     reply.err.substr(0, reply.err.find_last_not_of('\n') + 1))};
    }
    const std::string line = reply.out.substr(0, reply.out.find('\n'));
    const std::size_t mark = line.find(';');
    return {line.substr(0, mark), mark == std::string::npos ? "" : line.substr(mark + 1)};
}

/// A controller that does not answer has not said that the job is over.
bool has_ended(const Submitted& job, const std::filesystem::path& script) {
    const HostResult reply = ask_slurm(job.in({"squeue", "--noheader", "--jobs"}), script);
    // A cluster's name may head the list even so.
    std::string_view listed = reply.out;
    if (listed.starts_with("CLUSTER:")) {
        take_line(listed);
    }
    return reply.succeeded() ? listed.find_first_not_of('\n') == std::string_view::npos
                             : reply.err.find("Invalid job id") != std::string::npos;
}

} // namespace

Slice SlurmOptions::slice_of(std::size_t items) const {
    return task ? Slice{std::min(items, *task * per_task), std::min(items, (*task + 1) * per_task)}
                : Slice{0, items};
}

std::string job_script(const ArrayJob& job, std::size_t per_task) {
    std::vector<std::string> words{"exec", std::filesystem::read_symlink("/proc/self/exe")};
    words.insert(words.end(), job.arguments.begin(), job.arguments.end());
    words.insert(words.end(), {"--per-task", std::to_string(per_task), "--task"});
    return fmt::format("#!/bin/sh\n{} || exit\n{} \"$SLURM_ARRAY_TASK_ID\"\n",
                       shell_command({"cd", std::filesystem::current_path()}),
                       shell_command(words));
}

void run_array(const ArrayJob& job, const SlurmOptions& options,
               const std::function<bool()>& should_stop) {
    const std::size_t per_task = items_a_task(job.items, options);
    std::vector<std::size_t> left;
    std::set<std::size_t> tasks;
    for (std::size_t item = 0; item < job.items; ++item) {
        if (!job.is_done(item)) {
            left.push_back(item);
            tasks.insert(item / per_task);
        }
    }
    if (left.empty() || should_stop()) {
        return;
    }
    const std::filesystem::path script = std::filesystem::absolute(job.folder) / "job.sh";
    make_folder(job.folder);
    write_whole(script, job_script(job, per_task));
    const Submitted submitted = submit(script, tasks, options);
    fmt::print(stderr, "Slurm job {}{} has {} tasks; its logs are in {}\n", submitted.id,
               submitted.cluster.empty() ? "" : " on cluster " + submitted.cluster, tasks.size(),
               job.folder.string());

    // A shared controller and file system are asked less often the longer the job takes.
    ProgressBar bar{job.items};
    for (auto pause = 200ms; !left.empty();
         pause = std::min<std::chrono::milliseconds>(pause + pause / 8, 30s)) {
        bar.show(job.items - left.size());
        for (auto slept = 0ms; slept < pause && !should_stop(); slept += 50ms) {
            std::this_thread::sleep_for(50ms);
        }
        if (should_stop()) {
            ask_slurm(submitted.in({"scancel"}), script);
            return;
        }
        if (has_ended(submitted, script)) {
            return;
        }
        std::erase_if(left, job.is_done);
    }
}

} // namespace callsim::batch
