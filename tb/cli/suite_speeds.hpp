#pragma once

#include "callsim/cli/timing.hpp"

namespace callsim::cli {

/// The benchmark's table: each machine's speed over the larger programs of the Pascal suite.
class SuiteSpeeds {
public:
    /// Takes the machines for which "MACHINE suite" has the filter in it.
    explicit SuiteSpeeds(const std::string& filter);

    /// Gives each run so many seconds at most, and returns the most memory that one took.
    long time_round(double seconds);
    /// Empty if the filter left no machine.
    [[nodiscard]] std::string table(double yardstick) const;

private:
    using Cell = std::vector<Contender>; ///< one for each program
    struct Row {
        std::string_view machine;
        std::vector<Cell> cells;
    };

    std::vector<Row> rows_;
};

} // namespace callsim::cli
