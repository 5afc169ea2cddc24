#pragma once

#include "callsim/toolchain/assembler/value.hpp"

#include <array>
#include <string>

namespace callsim::s360::bal {

/// What the programmer has promised that each register holds.
class Usings {
public:
    struct Base {
        assembler::Value value;
        std::string text; ///< as it was written
        unsigned line;
    };

    std::array<std::optional<Base>, 16> bases;

    /// The base and displacement fields for an address: the smallest displacement, and among equal
    /// ones the highest register.
    [[nodiscard]] std::optional<std::uint16_t> resolve(const assembler::Value& address) const;
    /// Why there are none.
    [[nodiscard]] std::string explain(const assembler::Value& address, std::string_view text) const;
};

} // namespace callsim::s360::bal
