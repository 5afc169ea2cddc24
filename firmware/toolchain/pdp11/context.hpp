#pragma once

#include "callsim/cpu/pdp11/isa/instructions.hpp"
#include "callsim/toolchain/assembler/macro.hpp"
#include "callsim/toolchain/assembler/pass.hpp"
#include "callsim/toolchain/assembler/scanner.hpp"

namespace callsim::pdp11::macro11 {

using assembler::Scanner;
using assembler::SyntaxError;
using assembler::Value;

/// What MACRO-11 remembers from one statement to the next.
struct Context {
    explicit Context(assembler::Pass& current) : pass{current} {}

    /// A local label's name in the symbol table.
    [[nodiscard]] std::string scoped(std::string_view local_label) const;
    /// Starts a new scope for local labels, unless .ENABL LSB holds this one open.
    void end_local_block() { local_block += holds_local_block ? 0 : 1; }

    void assign(const std::string& name, Value value, std::size_t column);
    void emit_byte(std::uint8_t byte);
    void emit_word(Word word);
    /// Reports an odd location counter and evens it.
    void require_even();

    assembler::Pass& pass;
    std::unordered_map<std::string, std::shared_ptr<const assembler::Macro>> macros;
    std::vector<assembler::SectionId> saved_sections;
    std::size_t operation_column = 1;
    std::size_t errors_when_even = 0;
    unsigned radix = 8;
    unsigned local_block = 0;
    unsigned next_generated_label = 30000;
    bool holds_local_block = false; ///< LSB
    bool prefers_absolute = false;  ///< AMA
    bool matches_case = false;      ///< LCM
    bool has_monitor = false;
    bool keeps_lower_case = true; ///< LC
};

/// The rest of the statement is in the scanner; what a handler leaves must be a comment.
struct Directive {
    std::string_view name;
    void (*handle)(Context&, Scanner&);
};

std::span<const Directive> conditional_directives();
std::span<const Directive> control_directives();
std::span<const Directive> data_directives();
std::span<const Directive> macro_directives();

/// .MCALL, whose library is that of RT-11's console requests.
void call_system_macros(Context& context, Scanner& scanner);

constexpr Word word_of(const Value& value) {
    return static_cast<Word>(value.number);
}

} // namespace callsim::pdp11::macro11
