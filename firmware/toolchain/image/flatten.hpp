#pragma once

#include "callsim/toolchain/image/image.hpp"

namespace callsim {

/// The same program with its patches applied: segments and lines are in order of address and do
/// not overlap, and no two segments touch.
Image flatten(const Image& image);

} // namespace callsim
