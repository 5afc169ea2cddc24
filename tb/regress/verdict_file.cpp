// A verdict as one process leaves it for another.

#include "callsim/observe/output_file.hpp"
#include "callsim/regress/verdict.hpp"
#include "callsim/run/statistics.hpp"

#include <nlohmann/json.hpp>

#include <fstream>

namespace callsim::regress {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Figure, name, value, line, column, end_column)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Verdict, name, seconds, has_run, differences, rerun,
                                                new_figures, statistics, has_figures, cycles,
                                                instructions, has_faulted, waveform)

void save_verdict(const std::filesystem::path& path, const Verdict& verdict) {
    write_whole(path, json_text(nlohmann::json(verdict)));
}

std::optional<Verdict> saved_verdict(const std::filesystem::path& path) {
    const auto json = nlohmann::json::parse(std::ifstream{path}, nullptr, false);
    return json.is_object() ? std::optional{json.get<Verdict>()} : std::nullopt;
}

} // namespace callsim::regress
