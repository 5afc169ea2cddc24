#pragma once

#include "callsim/lines/source_texts.hpp"

#include <nlohmann/json_fwd.hpp>

namespace callsim {

/// A run's profile by source line, in each form that it is asked for. Make it before the run.
class LineReports {
public:
    LineReports(Processor& processor, CallStack& calls, const Image& image, SourceTexts sources);

    /// The `lines` of --stats.
    [[nodiscard]] nlohmann::ordered_json statistics() const;

    /// The source, with a column for the cycles and for each cause that has any.
    [[nodiscard]] std::string annotated_source() const;

    /// In Valgrind's "Callgrind Format Specification".
    [[nodiscard]] std::string callgrind(const std::string& program, const Machine& machine) const;

private:
    const Processor& cpu_;
    const CallStack& calls_;
    SourceTexts sources_;
    LineProfile profile_;
};

/// The indices of the causes that have cycles.
std::vector<std::size_t> causes_in(const Timeline::Account& account);

} // namespace callsim
