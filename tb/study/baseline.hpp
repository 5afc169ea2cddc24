#pragma once

#include "callsim/study/study.hpp"

namespace callsim::study {

/// For each point, the one that it is compared with, if any. The baseline's points are those that
/// have, in each column that it names, one of the values that it gives. A point takes the one that
/// agrees with it on the program, and on all else that tells the baseline's points apart. Throws
/// InputError if there are none, or if two cannot be told apart.
std::vector<std::optional<std::size_t>> baselines_of(const std::vector<Point>& points,
                                                     const std::vector<Choice>& baseline);

/// Adds to each point's result its ratios to its baseline's.
void add_ratios(const Study& study, std::vector<Json>& results);

/// A row for each combination of choices, with the geometric means of its programs' ratios.
Json geometric_means(const Study& study, const std::vector<Json>& results);

/// Those rows as text, under the columns in which their choices differ.
std::string means_table(const Json& means);

} // namespace callsim::study
