#pragma once

#include "callsim/run/program.hpp"

namespace callsim {

/// A procedure's address, from its label or from a number. Throws InputError, with a suggestion.
Address address_of(const Program& program, const std::string& procedure);

} // namespace callsim
