#pragma once

#include "callsim/regress/verdict.hpp"

namespace callsim::regress {

/// Which tests of a manifest did not pass when they were last chosen. It is kept in the user's
/// cache, as a file for each, so that several commands may add to it at once.
class LastRun {
public:
    /// An empty path stands for the built-in manifest.
    explicit LastRun(const std::filesystem::path& manifest);

    /// Drops the entries that passed. Throws InputError if the manifest has never been run.
    void keep_failed(std::vector<Entry>& entries) const;

    /// A cache that cannot be written fails no regression.
    void record(const std::vector<Verdict>& verdicts) const;

private:
    std::string name_; ///< for messages
    std::string entry_;
};

} // namespace callsim::regress
