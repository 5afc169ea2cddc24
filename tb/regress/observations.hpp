#pragma once

#include "callsim/regress/manifest.hpp"
#include "callsim/run/simulation.hpp"

#include <map>

namespace callsim::regress {

/// What a verdict needs of a run that its statistics do not hold.
struct Observations {
    std::vector<std::string> memory_differences{};
    std::map<std::string, Address> procedures{}; ///< of those that figures name, where known
};

/// Looks at a run that has ended, and leaves what it saw beside the run's statistics.
void save_observations(const Entry& entry, Simulation& simulation,
                       const std::filesystem::path& statistics);

std::optional<Observations> saved_observations(const std::filesystem::path& statistics);

} // namespace callsim::regress
