#include "callsim/study/estimate.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <numeric>

namespace callsim::study {
namespace {

constexpr double confidence = 0.95;

/// How much of Student's distribution lies within t = sqrt(degrees) tan(angle). For whole degrees
/// of freedom that is a finite series in the angle's cosine.
double share_within(double angle, std::size_t degrees) {
    const bool is_odd = degrees % 2 != 0;
    const double cosine = std::cos(angle);
    double sum = 0;
    double term = is_odd ? cosine : 1;
    for (std::size_t power = degrees % 2; power + 2 <= degrees; power += 2) {
        sum += term;
        term *= cosine * cosine * static_cast<double>(power + 1) / static_cast<double>(power + 2);
    }
    return is_odd ? 2 / std::numbers::pi * (angle + std::sin(angle) * sum) : std::sin(angle) * sum;
}

double relative_margin(const Json& row) {
    const double cycles = row["cycles"];
    return row.contains("cycles_interval") ? row["cycles_interval"][1].get<double>() / cycles - 1
                                           : 0;
}

} // namespace

double student_t(std::size_t degrees_of_freedom) {
    double low = 0;
    double high = std::numbers::pi / 2;
    for (int bit = 0; bit < std::numeric_limits<double>::digits; ++bit) {
        const double middle = (low + high) / 2;
        (share_within(middle, degrees_of_freedom) < confidence ? low : high) = middle;
    }
    return std::sqrt(static_cast<double>(degrees_of_freedom)) * std::tan(low);
}

Estimate estimate_of(std::span<const double> samples) {
    const auto count = static_cast<double>(samples.size());
    const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / count;
    double squares = 0;
    for (const double sample : samples) {
        squares += (sample - mean) * (sample - mean);
    }
    return {mean, student_t(samples.size() - 1) * std::sqrt(squares / (count - 1) / count)};
}

Ratio cycles_ratio(const Json& row, const Json& baseline) {
    if (&row == &baseline) {
        return {};
    }
    return {row["cycles"].get<double>() / baseline["cycles"].get<double>(),
            std::hypot(relative_margin(row), relative_margin(baseline))};
}

Ratio geometric_mean(std::span<const Ratio> ratios) {
    double logarithms = 0;
    double margin = 0;
    for (const Ratio& ratio : ratios) {
        logarithms += std::log(ratio.value);
        margin = std::hypot(margin, ratio.margin);
    }
    const auto count = static_cast<double>(ratios.size());
    return {std::exp(logarithms / count), margin / count};
}

Json ratio_columns(const Ratio& ratio, bool has_interval) {
    Json columns = {{"ratio", ratio.value}};
    if (has_interval) {
        const double factor = std::exp(ratio.margin);
        columns["ratio_interval"] = {ratio.value / factor, ratio.value * factor};
    }
    const bool is_none = std::abs(std::log(ratio.value)) <= ratio.margin;
    columns["difference"] = is_none ? Json("none") : Json(100 * (ratio.value - 1));
    return columns;
}

std::string difference_text(const Json& row) {
    const Json difference = row.value("difference", Json("-"));
    return difference.is_number() ? fmt::format("{:+.2f}%", difference.get<double>())
                                  : difference.get<std::string>();
}

} // namespace callsim::study
