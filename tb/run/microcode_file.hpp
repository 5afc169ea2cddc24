#pragma once

#include "callsim/microcode/source.hpp"

#include <filesystem>

// The text format of docs/microcode.md, which is the same for every machine.
namespace callsim {

/// Throws InputError. Whether the machine can do the steps is found out when it loads them.
microcode::Source parse_microcode(const std::filesystem::path& path, std::string_view bytes,
                                  std::string_view machine);

/// The routines alone, and a whole file.
std::string routines_text(const microcode::Source& source);
std::string microcode_text(const microcode::Source& source, std::string_view machine);

/// Throws it as an InputError that starts with the file and the line.
[[noreturn]] void throw_in_file(const microcode::Error& error, const std::string& file);

} // namespace callsim
