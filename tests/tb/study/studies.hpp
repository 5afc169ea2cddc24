#pragma once

#include "../cli/command.hpp"

namespace callsim::testing {

/// A study that has been run, in a folder that holds its other files.
struct Swept {
    Outcome outcome;
    nlohmann::json results;

    Swept(const ScratchFolder& folder, const std::string& study)
        : outcome{run_callsim({"sweep", folder.write("s.toml", study), "-o", folder / "out"})} {
        INFO(outcome.err);
        REQUIRE(outcome.status <= 1);
        results = json_in(folder / "out/results.json");
    }

    [[nodiscard]] double figure(std::size_t point, const std::string& column) const {
        return results.at("points").at(point).at(column);
    }
};

inline void check_study_refused(const ScratchFolder& folder, const std::string& study,
                                const std::string& cause) {
    check_refused({"sweep", folder.write("s.toml", study), "-o", folder / "out"}, cause);
}

/// The rows of a comparison.
inline nlohmann::json compared(const std::string& program, Words options) {
    const ScratchFolder folder;
    options.insert(options.begin(), {"compare", program, "--stats", folder / "s.json"});
    const Outcome outcome = run_callsim(options);
    INFO(outcome.out << outcome.err);
    REQUIRE(outcome.status == 0);
    return json_in(folder / "s.json")["rows"];
}

inline double cycles_in_calls(const nlohmann::json& row) {
    double cycles = 0;
    for (const auto& phase : row.at("phases")) {
        cycles += phase.get<double>();
    }
    return cycles;
}

inline double sum_of_parts(const nlohmann::json& row) {
    return cycles_in_calls(row) + row.at("checks").get<double>() + row.at("body").get<double>() +
           row.at("library").get<double>();
}

} // namespace callsim::testing
