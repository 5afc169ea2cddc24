#pragma once

#include "callsim/toolchain/pdp11/context.hpp"
#include "callsim/toolchain/pdp11/mnemonics.hpp"

namespace callsim::pdp11::macro11 {

/// Parses an instruction's operands and emits its words.
void assemble_instruction(Context& context, Scanner& scanner, std::string_view name,
                          const Mnemonic& mnemonic);

} // namespace callsim::pdp11::macro11
