#pragma once

#include "callsim/regress/manifest.hpp"
#include "callsim/toolchain/support/processes.hpp"

namespace callsim::regress {

struct Verdict {
    std::string name;
    double seconds = 0;
    bool has_run = false;
    std::vector<std::string> differences{}; ///< none if it passed
    std::string rerun{};                    ///< a shell command, with waves
    std::vector<Figure> new_figures{};      ///< only if nothing but figures differs
    std::string statistics{};               ///< as JSON; empty if the run left none
    bool has_figures = false;               ///< the next two are known
    Cycles cycles = 0;
    std::uint64_t instructions = 0;
    bool has_faulted = false; ///< it failed, and its last cycles may show why
    std::string waveform{};   ///< the file that holds them

    [[nodiscard]] bool has_failed() const { return !differences.empty(); }
    /// The differences and the command, a line each.
    [[nodiscard]] std::string explanation() const;
};

/// Compares what a job left, statistics included, with what its entry expects.
Verdict judge(const Entry& entry, const Job& job, const std::filesystem::path& statistics,
              const Ending& ending);

void save_verdict(const std::filesystem::path& path, const Verdict& verdict);
std::optional<Verdict> saved_verdict(const std::filesystem::path& path);

/// The verdicts as JUnit XML; those that have not run are skipped.
std::string junit_xml(const std::string& suite, const std::vector<Verdict>& verdicts);

} // namespace callsim::regress
