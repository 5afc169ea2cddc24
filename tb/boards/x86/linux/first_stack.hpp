#pragma once

#include "callsim/boards/x86/linux/process.hpp"
#include "callsim/toolchain/image/image.hpp"

namespace callsim::x86::kernel {

/// Where an image lies in memory, with the data that starts as zero.
Range extent_of(const Image& image, Mode mode);

/// Lays out the arguments, the empty environment and the auxiliary vector at the top of a stack,
/// and returns the stack pointer. The first argument is the program's name. Throws SettingError.
Address push_first_frame(Process& process, Mode mode, Range stack, const Image& image,
                         const std::vector<std::string>& arguments);

} // namespace callsim::x86::kernel
