#pragma once

#include "callsim/toolchain/image/image.hpp"
#include "callsim/toolchain/support/files.hpp"

namespace callsim::pdp11 {

/// Assembles a MACRO-11 program; see docs/macro11.md. Throws InputError, one line to a mistake.
Translation assemble(const std::filesystem::path& path, const FileReader& read = read_file);

} // namespace callsim::pdp11
