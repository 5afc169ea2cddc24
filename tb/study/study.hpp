#pragma once

#include "callsim/run/program.hpp"

#include <nlohmann/json.hpp>

#include <chrono>

namespace callsim::study {

using Json = nlohmann::ordered_json;

inline constexpr std::size_t most_points = 50'000;

/// What a group of points runs: a program on a machine, or a call trace.
struct Subject {
    std::string name; ///< as the study spells it
    /// Configured but not built. A trace file has no machine.
    Program program;
    /// Of the replay, if the points replay calls through the register stack alone.
    std::optional<Settings> replay{};
    std::string input{};
    Cycles max_cycles = 1'000'000'000;
    std::chrono::seconds timeout{600};
    std::filesystem::path folder{}; ///< the study's, if that is not the current one
    unsigned layouts = 0;           ///< over which each point is repeated; 0 is one plain run
    bool has_same_output = true;    ///< as the other points of its program, or else it fails
    std::string board{};            ///< as the study spells it, like the configuration file
    std::string config{};
    std::string root{};
    std::string arguments{}; ///< as a shell would take them
};

/// One value of one of a study's columns.
struct Choice {
    enum class Kind {
        setting,
        parameter, ///< replaces ${column} in the program's source
        label,     ///< only shows in the results
    };

    Kind kind;
    std::string column;
    Json value;
    std::string origin{}; ///< "file:line:column"

    [[nodiscard]] std::string text() const {
        return value.is_string() ? value.get<std::string>() : value.dump();
    }
};

struct Point {
    std::shared_ptr<const Subject> subject;
    std::vector<std::shared_ptr<const Choice>> choices;

    /// The program's or the replay's, with the choices. Throws InputError for one that is refused.
    [[nodiscard]] Settings settings() const;
};

struct Study {
    std::string title;
    std::string text;
    Json chart = Json::object(); ///< its `[chart]` table
    std::vector<Point> points{};
    std::vector<std::filesystem::path> inputs{};
    /// For each point, the one that it is compared with; empty if the study names no baseline.
    std::vector<std::optional<std::size_t>> baselines{};
    Json synthesis = Json::object(); ///< the register stack's area and Fmax, by configuration
};

/// See docs/studies.md. Checks every point's settings, and throws InputError with the line of a
/// mistake.
Study read_study(const std::filesystem::path& path);

} // namespace callsim::study
