#pragma once

#include "callsim/cosim/rtl_build.hpp"

namespace callsim::cosim {

/// The text of the harness's glue.hpp, for the model that Verilator has written into a folder.
/// Throws InputError if its ports are not the contract's.
std::string glue_for(const std::filesystem::path& folder, const RtlSource& source,
                     const RtlShape& shape);

} // namespace callsim::cosim
