#pragma once

#include <filesystem>
#include <string>

// The list of the files that a command has read, which none of its outputs may replace. read_file
// adds to it, in this process and in its copies alike.
namespace callsim::files_read {

/// Until this is called there is no list, so a user of the library may write what it has read. The
/// list starts with standard input, if that is a file.
void start_list();

[[nodiscard]] bool has(const std::filesystem::path& path);
void add(const std::filesystem::path& path);

/// The whole list, as it is passed from one command to another.
[[nodiscard]] std::string packed();
void add_packed(const std::string& list);

} // namespace callsim::files_read
