#pragma once

#include "callsim/toolchain/image/image.hpp"
#include "callsim/toolchain/support/files.hpp"

namespace callsim::s360 {

/// Where a program goes in storage.
struct Placement {
    std::uint64_t origin = 0x2000; ///< of a program that starts at 0, or does not say
    std::uint64_t end = std::uint64_t{1} << 24;
};

/// See docs/s360-assembler.md. Throws InputError, one line to a mistake.
Translation assemble(const std::filesystem::path& path, const Placement& placement = {},
                     const FileReader& read = read_file);

} // namespace callsim::s360
