#pragma once

#include "callsim/run/program.hpp"

namespace callsim {

struct InputLog;

/// A path in a form that is not taken for an option.
std::string as_argument(const std::filesystem::path& path);

/// The arguments that name a program and its settings, as `run` and `build` take them.
std::vector<std::string> command_words(const ProgramRequest& request);

/// A line that a POSIX shell splits into exactly these words.
std::string shell_command(const std::vector<std::string>& words);

/// The same, with the input that a run has read, and a comment if it cannot be given exactly.
std::string command_with_input(const std::vector<std::string>& words, const InputLog& input);

/// The line that runs a program again, with waves of its last cycles before one.
std::string replay_command(const std::string& executable, const ProgramRequest& request,
                           Cycles last);

} // namespace callsim
