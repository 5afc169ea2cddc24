#pragma once

#include <string>

namespace callsim::cosim {

/// Thrown out of a model whose simulation cannot go on. The model must not be evaluated again.
struct RtlStop {
    std::string file;
    int line;
    std::string what;
    std::string detail;
};

} // namespace callsim::cosim
