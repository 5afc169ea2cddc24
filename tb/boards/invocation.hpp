#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace callsim {

/// What a program is started with, on a machine that has an operating system.
struct Invocation {
    /// What becomes of the changes that it makes to its files.
    enum class Changes {
        kept,
        discarded, ///< they go to a private copy of the folder
        refused,   ///< the first is a fault, because the run is to be made again
    };

    std::vector<std::string> arguments{}; ///< after the program's name
    std::filesystem::path root{};         ///< the folder that it sees as "/"; empty for no files
    Changes changes = Changes::kept;

    /// A second run must find the files as the first did.
    void prepare_for_rerun() { changes = changes == Changes::kept ? Changes::refused : changes; }
};

} // namespace callsim
