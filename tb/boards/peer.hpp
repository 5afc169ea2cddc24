#pragma once

#include "callsim/toolchain/support/processes.hpp"
#include "callsim/toolchain/support/scratch_folder.hpp"

namespace callsim {

/// Runs another emulator in a folder. Gives nothing if it is not installed, or fails.
std::optional<HostResult> run_peer(std::vector<std::string> arguments, const ScratchFolder& folder);

} // namespace callsim
