#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace callsim::diff {

/// Cycles by name; they sum to the run's.
using Parts = std::map<std::string, std::int64_t>;

/// What a difference needs of a run's statistics.
struct SavedRun {
    struct Line {
        std::string file; ///< empty for code that has no source line
        std::int64_t number = 0;
        std::string text;
        std::int64_t cycles = 0;
    };

    std::string name;
    std::string machine;
    std::string stop;
    std::string image_hash; ///< empty if the file is older than that field
    std::map<std::string, nlohmann::json> settings;
    std::int64_t cycles = 0;
    Parts causes;
    Parts procedures; ///< those of one name together
    std::optional<std::vector<Line>> lines;
};

/// Reads what `run --stats` wrote. Throws InputError for anything else, or if it does not add up.
SavedRun parse_run(const std::filesystem::path& path, std::string_view bytes);

} // namespace callsim::diff
