#pragma once

#include "callsim/cosim/rtl_choice.hpp"
#include "callsim/cosim/variant.hpp"

namespace callsim::cosim {

/// A module of the chosen RTL, Verilated on demand. Throws InputError.
Variant loaded_variant(const RtlChoice& choice, const std::string& top, unsigned depth,
                       bool counts_lines);

/// The line counts of the loaded models that exist now, in Verilator's format.
std::string loaded_line_counts();

} // namespace callsim::cosim
