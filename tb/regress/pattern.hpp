#pragma once

#include <string>

// Perl's regular expressions, in which ^ and $ match at each line.
namespace callsim::regress {

/// Empty if the pattern is well-formed.
std::string problem_of_pattern(const std::string& pattern);

/// Whether it matches anywhere in the text. Throws std::runtime_error if that cannot be told.
bool is_found(const std::string& pattern, const std::string& text);

} // namespace callsim::regress
