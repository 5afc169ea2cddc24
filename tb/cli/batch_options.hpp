#pragma once

#include "callsim/batch/slurm.hpp"

#include <thread>

namespace callsim::cli {

/// Where the many runs of a study or a regression happen.
struct BatchOptions {
    unsigned jobs = 0; ///< 0 for one a core, or in a Slurm task for one
    batch::SlurmOptions slurm;

    [[nodiscard]] unsigned at_once() const {
        return jobs != 0    ? jobs
               : slurm.task ? 1
                            : std::max(1U, std::thread::hardware_concurrency());
    }

    /// Adds what each task of an array takes over from these options.
    [[nodiscard]] std::vector<std::string> for_task(std::vector<std::string> arguments) const {
        if (jobs != 0) {
            arguments.insert(arguments.end(), {"--jobs", std::to_string(jobs)});
        }
        return arguments;
    }
};

} // namespace callsim::cli
