#pragma once

#include "callsim/regress/verdict.hpp"

#include <memory>

namespace callsim::regress {

/// What --results holds.
std::string results_text(const std::vector<Verdict>& verdicts);

/// The results of an earlier run.
class Baseline {
public:
    /// Throws InputError for anything but what results_text wrote.
    Baseline(const std::filesystem::path& path, std::string_view bytes);
    ~Baseline();
    Baseline(const Baseline&) = delete;
    Baseline& operator=(const Baseline&) = delete;

    /// What has moved since, and why. The entries are all of the manifest's.
    [[nodiscard]] std::string changes(const std::vector<Entry>& entries,
                                      const std::vector<Verdict>& verdicts) const;

private:
    struct Tests;

    std::string name_;
    std::unique_ptr<Tests> tests_;
};

} // namespace callsim::regress
