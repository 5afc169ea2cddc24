#pragma once

#include "callsim/run/simulation.hpp"
#include "callsim/spill/trace.hpp"
#include "callsim/study/study.hpp"

namespace callsim::study {

/// What points run, once it is built. Many points share one.
struct Build {
    Program program{};
    std::optional<spill::Trace> trace{}; ///< if the subject is a trace file
    std::string error{};                 ///< why there is none
    std::string digest{};                ///< of all in it that a result depends on
};

/// Builds a point's program with its parameters, or reads its trace. A mistake becomes the error.
Build build_for(const Point& point);

/// Equal for points whose builds cannot differ.
std::string build_identity(const Point& point);

/// Runs a point in this process, and gives its columns of results. "status" is "ok" or "failed".
Json measure(const Point& point, const Build& build);
Json failure(const std::string& error);

/// The time that a run's cycles take at its clock.
double microseconds_of(const Simulation& simulation);

/// The settings of a trace's replay.
Settings replay_settings(const Settings& programs = {});

/// Whether a study may not give a column of its own this name.
bool is_result_column(const std::string& name);

/// A message without the "error: " that follows its place.
std::string without_severity(std::string message);

} // namespace callsim::study
