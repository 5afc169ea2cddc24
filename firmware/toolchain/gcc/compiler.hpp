#pragma once

#include "callsim/toolchain/support/files.hpp"

#include <vector>

/// Drives the host's gcc.
namespace callsim::gcc {

struct Executable {
    std::string bytes; ///< a static ELF file, with symbols and source lines
    std::string listing;
    std::vector<std::string> warnings;
};

/// Builds a C program for 32 or 64 bits against the library in firmware/runtime/x86. `flags` are
/// separated by spaces, and one that holds a space stands in double quotes. The source comes
/// through the FileReader, and its headers from the disk. Throws InputError with gcc's messages.
Executable compile(const std::filesystem::path& path, unsigned bits, const std::string& flags,
                   const FileReader& read);

} // namespace callsim::gcc
