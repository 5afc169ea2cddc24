#pragma once

#include "callsim/study/study.hpp"

namespace callsim::study {

/// Gives the points a column `board`, `config` or `input` if one program has several of that kind,
/// since nothing else in their rows would tell them apart.
void label_surroundings(std::vector<Point>& points);

/// The columns whose values make a point's work what it is: its program, parameters and input.
std::vector<std::string> work_columns(const Study& study);

} // namespace callsim::study
