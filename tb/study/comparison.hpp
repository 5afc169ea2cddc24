#pragma once

#include "callsim/run/simulation.hpp"
#include "callsim/study/study.hpp"

namespace callsim::study {

/// A program on one machine, under one convention.
struct Contestant {
    Program program;
    std::string convention; ///< empty if the program is not compiled by us
    std::string refusal{};  ///< why it could not be built
};

/// A setting, and the values to compare.
struct Variation {
    std::string key;
    std::vector<std::string> values;
};

/// Reads KEY=A,B,... Throws SettingError.
Variation parse_variation(const std::string& text);

/// Builds a program for each of the machines, or if none is named for all that can build it, and
/// under each convention that the request leaves open and each combination of the variations. A
/// setting goes to the machines that have it. A machine that no variation concerns is left out
/// unless it is named. Throws InputError or SettingError if a named machine refuses, or if all do.
std::vector<Contestant> contestants_for(const ProgramRequest& request,
                                        const std::vector<std::string>& machine_names,
                                        const std::vector<Variation>& variations = {});

/// Throws SettingError unless each can be repeated over so many layouts.
void check_layouts(const std::vector<Contestant>& contestants,
                   const std::vector<Variation>& variations, std::uint64_t layouts);

/// Runs each with the same input, which is read only as far as one asks for it. With layouts,
/// each is built and run again for each. docs/reports.md describes the result.
Json compare(const std::vector<Contestant>& contestants, Terminal& input, Cycles max_cycles,
             const Simulation::Heartbeat& heartbeat, const std::vector<Variation>& variations = {},
             unsigned layouts = 0);

std::string comparison_table(const Json& comparison);

} // namespace callsim::study
