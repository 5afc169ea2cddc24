#pragma once

#include "callsim/study/study.hpp"

#include <span>

namespace callsim::study {

/// A mean, and how far its 95% interval reaches to either side.
struct Estimate {
    double mean;
    double margin = 0;
};

/// Student's interval, for two samples or more.
Estimate estimate_of(std::span<const double> samples);

/// The t within which 95% of Student's distribution lies.
double student_t(std::size_t degrees_of_freedom);

/// One mean over another. Its 95% interval reaches a factor of exp(margin) to either side.
struct Ratio {
    double value = 1;
    double margin = 0;
};

/// Of the cycles of two rows, with the intervals that they have.
Ratio cycles_ratio(const Json& row, const Json& baseline);

Ratio geometric_mean(std::span<const Ratio> ratios);

/// "ratio", "ratio_interval" if it is asked for, and "difference": a percentage, or "none" if the
/// interval holds 1.
Json ratio_columns(const Ratio& ratio, bool has_interval);

/// Such a row's difference, as "+3.2%" or "none".
std::string difference_text(const Json& row);

} // namespace callsim::study
