#pragma once

#include "callsim/toolchain/pdp11/context.hpp"

namespace callsim::pdp11::macro11 {

void assemble_line(Context& context, std::string_view text);

/// Labels, and then an assignment, a macro call, an instruction, a directive or a list of words.
void assemble_statement(Context& context, Scanner& scanner);

// Statements that do not start with a directive's name, each kept with the directives of its kind.
void assemble_words(Context& context, Scanner& scanner);
void call_macro(Context& context, Scanner& scanner,
                const std::shared_ptr<const assembler::Macro>& macro);
/// Follows the nesting of conditionals in a line that is not assembled.
void skip_statement(Context& context, Scanner& scanner);

} // namespace callsim::pdp11::macro11
