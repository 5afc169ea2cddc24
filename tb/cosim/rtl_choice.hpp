#pragma once

#include "callsim/sim/settings.hpp"

#include <filesystem>

namespace callsim::cosim {

/// Which RTL is simulated, and how it is Verilated.
struct RtlChoice {
    std::vector<std::filesystem::path> files{}; ///< or folders of them; none for our own
    std::vector<std::string> flags{};           ///< for Verilator

    [[nodiscard]] bool is_default() const { return files.empty() && flags.empty(); }
};

/// What `regstack.rtl` and `regstack.rtl_flags` say; the default if they are not declared. Files
/// that are named in a configuration file are relative to it.
RtlChoice rtl_choice_from(const Settings& settings);

/// The user's files that a choice may read, with those that they include. Throws InputError.
std::vector<std::filesystem::path> rtl_inputs(const RtlChoice& choice);

/// The words of a list of files or flags: they part at spaces, except within double quotes.
std::vector<std::string> split_words(const std::string& text);
std::string join_words(const std::vector<std::string>& words);

/// A value of `regstack.rtl` that was written for `folder`, for use from the current one.
std::string rtl_files_from(const std::filesystem::path& folder, const std::string& files);

} // namespace callsim::cosim
