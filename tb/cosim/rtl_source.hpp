#pragma once

#include "callsim/cosim/rtl_choice.hpp"

namespace callsim::cosim {

/// A choice of RTL, looked up on the disk.
struct RtlSource {
    std::filesystem::path name;         ///< for messages
    std::vector<std::string> arguments; ///< for Verilator: folders to search, flags and files
    std::vector<std::filesystem::path> inputs;
    /// Changes with the arguments, the preprocessed text, the names in the folders that are
    /// searched, and Verilator's version.
    std::string digest;
};

/// A process looks each choice up once. `top` is the module that is wanted. Throws InputError.
const RtlSource& source_of(const RtlChoice& choice, const std::string& top);

/// For a file that Verilator names.
std::string name_for_user(const std::filesystem::path& file);

/// Runs Verilator or make on a source, and gives its output. Throws InputError if it fails.
std::string run_rtl_tool(const std::vector<std::string>& command, const RtlSource& source);

} // namespace callsim::cosim
