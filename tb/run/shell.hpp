#pragma once

#include "callsim/run/program.hpp"

namespace callsim {

struct InputLog;

/// A path in a form that is not taken for an option.
std::string as_argument(const std::filesystem::path& path);

/// The arguments that name a program and its settings, as `run` and `build` take them.
std::vector<std::string> command_words(const ProgramRequest& request);

/// What must end such a command, after all options, if the program has arguments of its own.
std::string guest_arguments(const ProgramRequest& request);

/// A line that a POSIX shell splits into exactly these words.
std::string shell_command(const std::vector<std::string>& words);

/// The same for a run that is to be repeated: with its limit of cycles and the input that it has
/// read, and a comment if that cannot be given exactly.
std::string repeat_command(std::vector<std::string> words, Cycles limit, const InputLog& input);

/// The line that runs a program again, with waves of its last cycles before one.
std::string replay_command(const std::string& executable, const ProgramRequest& request,
                           Cycles last);

} // namespace callsim
