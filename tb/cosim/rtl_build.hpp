#pragma once

#include "callsim/cosim/rtl_source.hpp"

namespace callsim::cosim {

/// One of the models that a source can give.
struct RtlShape {
    std::string top;
    unsigned depth;
    bool counts_lines;
};

/// The library that harness/interface.hpp describes, from the cache; it is built first if it is not
/// there. Throws InputError.
std::filesystem::path library_for(const RtlSource& source, const RtlShape& shape);

} // namespace callsim::cosim
