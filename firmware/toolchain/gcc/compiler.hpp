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

enum class Library {
    system,  ///< the host's static C library
    minimal, ///< that in firmware/runtime/x86
};

/// Builds a C program for 32 or 64 bits. `flags` are separated by spaces, and one that holds a
/// space stands in double quotes. The source comes through the FileReader, and its headers from the
/// disk. A program that the system's library cannot serve, because of its calling convention or its
/// own `_start`, gets the minimal one. Throws InputError with gcc's messages.
Executable compile(const std::filesystem::path& path, unsigned bits, const std::string& flags,
                   Library library, const FileReader& read);

/// The same with the minimal library.
Executable compile(const std::filesystem::path& path, unsigned bits, const std::string& flags,
                   const FileReader& read);

/// Links an object file that has a `main` with the system's library. The path is for messages.
Executable link(const std::filesystem::path& path, unsigned bits, const std::string& object);

} // namespace callsim::gcc
