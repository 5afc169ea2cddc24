#pragma once

#include "callsim/run/program.hpp"

namespace callsim {

/// The arguments that name a program and its settings, as `run` and `build` take them.
std::vector<std::string> command_words(const ProgramRequest& request);

/// A line that a POSIX shell splits into exactly these words.
std::string shell_command(const std::vector<std::string>& words);

} // namespace callsim
