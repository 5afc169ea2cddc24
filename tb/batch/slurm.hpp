#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace callsim::batch {

/// Consecutive items, from `first` up to `end`.
struct Slice {
    std::size_t first;
    std::size_t end;
};

/// How a command's items are spread over a Slurm job array.
struct SlurmOptions {
    bool is_on = false;
    std::vector<std::string> for_sbatch{};
    std::size_t per_task = 100;
    std::optional<std::size_t> task{}; ///< set in the process that is one of the array's tasks

    /// The items that this process is to run: its task's, or else all.
    [[nodiscard]] Slice slice_of(std::size_t items) const;
};

struct ArrayJob {
    /// The arguments of callsim; each task adds `--per-task N --task K`.
    std::vector<std::string> arguments;
    std::filesystem::path folder; ///< for the script and the logs; every node must see it
    std::size_t items;
    std::function<bool(std::size_t)> is_done;
};

/// The script that each task runs.
std::string job_script(const ArrayJob& job, std::size_t per_task);

/// Submits the tasks that have work left, and waits until it is done or they have all ended. If
/// `should_stop` says so, the job is cancelled. Throws InputError if Slurm refuses it.
void run_array(const ArrayJob& job, const SlurmOptions& options,
               const std::function<bool()>& should_stop);

} // namespace callsim::batch
