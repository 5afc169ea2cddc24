#pragma once

#include "callsim/run/simulation.hpp"

#include <nlohmann/json_fwd.hpp>

namespace callsim {

/// The exit statuses of the command-line contract.
enum ExitStatus : int {
    succeeded = 0,
    failed = 1,
    bad_input = 2,
    cycle_limit = 3,
    disagreement = 4,
    interrupted = 130,
};

ExitStatus exit_status_of(const Stop& stop);

/// What --stats holds.
nlohmann::ordered_json statistics_of(const Simulation& simulation, const Stop& stop);

/// Every setting's resolved value, by its dotted name.
nlohmann::ordered_json to_json(const Settings& settings);

/// JSON as callsim writes it to a file.
std::string json_text(const nlohmann::ordered_json& json);

/// Why and where the run ended, with the instruction and its source line if that was not orderly.
std::string describe_stop(const Simulation& simulation, const Stop& stop);

} // namespace callsim
