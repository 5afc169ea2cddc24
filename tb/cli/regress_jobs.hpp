#pragma once

#include "callsim/cli/commands.hpp"
#include "callsim/regress/verdict.hpp"

// How a regression's tests are run. Each verdict is printed as it comes.
namespace callsim::cli {

std::vector<regress::Verdict> run_here(std::span<const regress::Entry> entries,
                                       const RegressOptions& options);

std::vector<regress::Verdict> run_under_slurm(const std::vector<regress::Entry>& entries,
                                              const RegressOptions& options);

/// One task of the array that run_under_slurm submits.
int run_slurm_task(std::vector<regress::Entry> entries, const RegressOptions& options);

} // namespace callsim::cli
