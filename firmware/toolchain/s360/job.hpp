#pragma once

#include <optional>
#include <string>
#include <vector>

namespace callsim::s360::bal {

/// What a deck of cards holds between its control cards, which are JCL's or ASSIST's.
struct Job {
    std::string
        source; ///< with a blank line for each other card, so that the lines keep their numbers
    std::vector<std::string> data;
};

/// Nothing for a bare source.
std::optional<Job> read_job(std::string_view deck);

} // namespace callsim::s360::bal
