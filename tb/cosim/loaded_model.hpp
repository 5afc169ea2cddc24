#pragma once

#include "callsim/cosim/rtl_choice.hpp"
#include "callsim/cosim/variant.hpp"

namespace callsim::cosim {

/// A unit of the chosen RTL, Verilated on demand. Throws InputError.
Variant loaded_variant(const RtlChoice& choice, regstack::Design design, unsigned depth,
                       bool counts_lines);

/// The line counts of the loaded models that exist now, in Verilator's format.
std::string loaded_line_counts();

} // namespace callsim::cosim
