#pragma once

#include "callsim/toolchain/pascal/compiler.hpp"
#include "callsim/toolchain/s360/assembler.hpp"

namespace callsim::pascal::s360 {

/// The first is the default.
std::vector<std::string> conventions();

/// How the display convention uses its one base register.
struct Tracking {
    bool is_on = true;       ///< else every access calls CHECKBP
    bool is_checked = false; ///< the code proves at each access what the compiler believes
};

BackEnd back_end(const Options& options, const Tracking& tracking,
                 const callsim::s360::Placement& placement);

} // namespace callsim::pascal::s360
