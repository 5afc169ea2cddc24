#pragma once

#include <optional>
#include <string>

namespace callsim::masm {

/// A line that suggests MASM's syntax.
struct Resemblance {
    std::size_t line;
    bool is_certain; ///< it has a word of MASM's own, and not just a variable without brackets
};

std::optional<Resemblance> resemblance_to_masm(std::string_view source);

} // namespace callsim::masm
