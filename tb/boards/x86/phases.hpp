#pragma once

#include "callsim/cpu/x86/isa/instruction.hpp"
#include "callsim/toolchain/image/image.hpp"

namespace callsim::x86 {

/// The notes that our compiler would have left in an image with an ELF file: where its procedures
/// are, and which instructions make up their calls. docs/linux.md has the rules.
std::vector<Image::Note> infer_phases(const Image& image, Mode mode);

} // namespace callsim::x86
