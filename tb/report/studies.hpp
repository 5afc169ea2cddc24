#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>

// Each returns a whole HTML file. docs/reports.md describes the JSON that it takes.
namespace callsim::report {

std::string compare_page(const nlohmann::ordered_json& comparison);

/// It holds every point, so its size grows with the study.
std::string sweep_page(const nlohmann::ordered_json& sweep);

} // namespace callsim::report
