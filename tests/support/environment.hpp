#pragma once

#include "callsim/toolchain/support/scratch_folder.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace callsim::testing {

/// Ends the test as skipped, with the reason. With CI=true it fails instead.
[[noreturn]] void skip(const std::string& reason);

/// A file of the reference data in this repository.
std::filesystem::path reference_file(const std::filesystem::path& relative);

/// Someone else's data, under CALLSIM_REFERENCE; skips the test if it is not there.
std::filesystem::path outside_reference_file(const std::filesystem::path& relative);

/// The folder of each release, under CALLSIM_RELEASED or else ../shared/released beside the
/// checkout; skips the test if there is none.
std::vector<std::filesystem::path> released_folders();

/// A program on PATH; skips the test, naming the Debian package, if it is not there.
std::filesystem::path oracle(const std::string& program, const std::string& package);

/// A file of the checkout.
std::filesystem::path source_file(const std::filesystem::path& relative);

using callsim::ScratchFolder;

struct Outcome {
    int status = 0; ///< the exit status, or 128 plus the signal that ended the program
    std::string out;
    std::string err;
};

/// Runs a program to its end, without a shell.
Outcome run_program(const std::vector<std::string>& arguments, const std::string& input = {});

} // namespace callsim::testing
