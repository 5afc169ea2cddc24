#pragma once

#include <cstdint>
#include <optional>

namespace callsim::assembler {

using SectionId = std::uint32_t;

struct Value {
    std::int64_t number = 0;
    /// False before a later definition has been seen, and after an error that has been reported.
    /// Whoever gets an unknown value keeps quiet about it.
    bool is_known = true;
    bool is_register = false;
    std::optional<SectionId> section{}; ///< set in an address, as opposed to a plain number

    bool operator==(const Value&) const = default;
};

inline constexpr Value unknown_value{.is_known = false};

} // namespace callsim::assembler
