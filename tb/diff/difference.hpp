#pragma once

#include "callsim/diff/saved_run.hpp"

namespace callsim::diff {

/// The cycles of one cause, procedure or line in both runs.
struct Row {
    std::string name;
    std::int64_t a = 0;
    std::int64_t b = 0;
    std::string text{}; ///< of a line

    [[nodiscard]] std::int64_t change() const { return b - a; }
};

/// Why run B took other cycles than run A. In each list the largest change is first, and the
/// changes sum to the whole.
struct Difference {
    Difference(SavedRun first, SavedRun second);

    SavedRun a;
    SavedRun b;
    /// Those that differ, with A's value and B's; null where a run has no such setting.
    std::map<std::string, std::pair<nlohmann::json, nlohmann::json>> settings;
    std::vector<Row> causes;
    std::vector<Row> procedures;
    std::optional<std::vector<Row>> lines; ///< if both runs have them
    bool is_source_edited = false;         ///< a line has other text in B
};

/// What `diff --stats` holds.
nlohmann::ordered_json to_json(const Difference& difference);

/// What `diff` prints.
std::string to_table(const Difference& difference);

/// What `diff --report` holds.
std::string to_page(const Difference& difference, const std::string& command);

} // namespace callsim::diff
