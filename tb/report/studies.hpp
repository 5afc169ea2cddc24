#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>

// Each returns a whole HTML file. docs/reports.md describes the JSON that it takes.
namespace callsim::report {

std::string compare_page(const nlohmann::ordered_json& comparison);

/// If the points do not all fit, it shows the Pareto front and an even sample of the others.
std::string sweep_page(const nlohmann::ordered_json& sweep);

} // namespace callsim::report
