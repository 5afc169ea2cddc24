#pragma once

#include "callsim/regress/manifest.hpp"
#include "callsim/run/toml_file.hpp"

// The keys of a manifest that say what a run must give.
namespace callsim::regress {

bool is_expectation(std::string_view key);

/// Whether a table is one value, such as a budget, and not a group of dotted keys.
bool is_one_value(std::string_view key, const toml::table& table);

/// Whether a list under this key has a value for each run of a matrix.
bool is_given_by_run(std::string_view key);

/// Throws InputError with the place of a mistake.
void add_expectation(Entry& entry, const std::string& key, const toml::node& node,
                     const std::filesystem::path& folder);

/// A figure of one procedure: "procedures.NAME.calls" or "procedures.NAME.causes.CAUSE".
struct ProcedureFigure {
    std::string procedure;
    std::string field;
};
std::optional<ProcedureFigure> procedure_figure(std::string_view key);

} // namespace callsim::regress
