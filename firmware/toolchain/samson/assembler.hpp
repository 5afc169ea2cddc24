#pragma once

#include "callsim/cpu/samson/isa/formats.hpp"
#include "callsim/toolchain/image/image.hpp"
#include "callsim/toolchain/support/files.hpp"

namespace callsim::samson {

/// What a program has to fit.
struct Capacity {
    Depths registers{16, 8, 16};
    std::uint64_t bytes = ~std::uint64_t{0}; ///< the memory under the first process's segment
};

/// See docs/samson-instructions.md. Throws InputError, one line to a mistake.
Translation assemble(const std::filesystem::path& path, const Capacity& capacity = {},
                     const FileReader& read = read_file);

} // namespace callsim::samson
