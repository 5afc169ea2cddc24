#pragma once

#include "callsim/study/study.hpp"

namespace callsim::study {

/// What a study's runs say, taken together.
struct Findings {
    Json rows = Json::array();  ///< one for each point
    Json means = Json::array(); ///< over the programs; none without a baseline
    std::vector<std::string> warnings{};
};

/// From the result of each of runs_of(study).
Findings findings_of(const Study& study, std::vector<Json> runs);

} // namespace callsim::study
