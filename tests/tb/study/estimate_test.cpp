#include "callsim/study/estimate.hpp"
#include "callsim/testing/catch.hpp"

#include <cmath>

namespace callsim::study {
namespace {

TEST_CASE("Student's t is that of the printed tables") {
    const std::map<std::size_t, double> printed = {{1, 12.706},  {2, 4.303},  {3, 3.182},
                                                   {4, 2.776},   {9, 2.262},  {30, 2.042},
                                                   {120, 1.980}, {999, 1.962}};
    for (const auto& [degrees, t] : printed) {
        CHECK(student_t(degrees) == Approx(t).margin(0.0005));
    }
}

TEST_CASE("an interval is t standard errors to either side") {
    const Estimate estimate = estimate_of(std::vector<double>{1, 2, 3, 4, 5});
    CHECK(estimate.mean == 3);
    CHECK(estimate.margin == Approx(2.776 * std::sqrt(2.5 / 5)).epsilon(0.001));
    CHECK(estimate_of(std::vector<double>{7, 7}).margin == 0);
}

TEST_CASE("a difference inside the interval is none") {
    const auto difference = [](double cycles) {
        const Json baseline = {{"cycles", 1000}, {"cycles_interval", {970, 1030}}};
        const Json row = {{"cycles", cycles}, {"cycles_interval", {cycles - 40, cycles + 40}}};
        return difference_text(ratio_columns(cycles_ratio(row, baseline), true));
    };
    // Margins of 30 and 40 make one of 50.
    CHECK(difference(1048) == "none");
    CHECK(difference(952) == "none");
    CHECK(difference(1052) == "+5.20%");
    CHECK(difference(948) == "-5.20%");
}

TEST_CASE("a geometric mean is surer than its ratios") {
    const Ratio mean = geometric_mean(std::vector<Ratio>{{2, 0.03}, {8, 0.04}});
    CHECK(mean.value == Approx(4));
    CHECK(mean.margin == Approx(0.025));
}

} // namespace
} // namespace callsim::study
