#pragma once

#include "callsim/regress/verdict.hpp"

namespace callsim::regress {

struct Acceptance {
    std::string text;                 ///< of the manifest
    std::size_t count = 0;            ///< of the figures that changed
    std::vector<std::string> notes{}; ///< a line for each budget that moved, or that was kept
};

/// Puts the verdicts' new figures into a manifest's text, and takes them off their differences.
/// The entries are all of the manifest's, since one that has not run may share a number.
Acceptance accept_figures(const std::filesystem::path& manifest, const std::string& text,
                          const std::vector<Entry>& entries, std::vector<Verdict>& verdicts);

} // namespace callsim::regress
