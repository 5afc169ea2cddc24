#pragma once

#include "callsim/toolchain/s360/assembler.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace callsim::s360 {

/// The program's bytes from location 0 in hex, with zeros in any gap; or else the message.
inline std::string assembled(const std::string& source) {
    try {
        std::vector<std::uint8_t> bytes;
        const auto read = [&](const auto& /*path*/) { return source; };
        for (const Image::Segment& part : assemble("t.bal", {.origin = 0}, read).image.segments) {
            bytes.resize(std::max<std::size_t>(bytes.size(), part.address + part.bytes.size()));
            std::ranges::copy(part.bytes, bytes.begin() + static_cast<long>(part.address));
        }
        return fmt::format("{:02X}", fmt::join(bytes, ""));
    } catch (const InputError& error) {
        return error.what();
    }
}

} // namespace callsim::s360
