#pragma once

#include "callsim/run/program.hpp"

namespace callsim {

/// A path in a form that is not taken for an option.
std::string as_argument(const std::filesystem::path& path);

/// The arguments that name a program and its settings, as `run` and `build` take them.
std::vector<std::string> command_words(const ProgramRequest& request);

/// A line that a POSIX shell splits into exactly these words.
std::string shell_command(const std::vector<std::string>& words);

/// The line that runs a program again, with waves of its last cycles before one.
std::string replay_command(const std::string& executable, const ProgramRequest& request,
                           Cycles last);

} // namespace callsim
