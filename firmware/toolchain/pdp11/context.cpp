#include "callsim/toolchain/pdp11/context.hpp"

#include "callsim/toolchain/pdp11/mnemonics.hpp"

#include <fmt/format.h>

#include <array>

namespace callsim::pdp11::macro11 {

std::string Context::scoped(std::string_view local_label) const {
    local_label.remove_prefix(local_label.find_first_not_of('0'));
    return fmt::format("{} {}", local_label, local_block);
}

void Context::assign(const std::string& name, Value value, std::size_t column) {
    if (value.is_known && !value.is_register && is_reserved_register(name)) {
        throw SyntaxError{column, fmt::format("{0} names a register; write \"{0}=%n\"", name)};
    }
    value.number = word_of(value);
    pass.define(name, value, assembler::SymbolKind::variable, column);
}

void Context::emit_byte(std::uint8_t byte) {
    pass.emit({&byte, 1});
}

void Context::emit_word(Word word) {
    pass.emit(std::array{static_cast<std::uint8_t>(word), static_cast<std::uint8_t>(word >> 8)});
}

void Context::require_even() {
    const std::uint64_t address = pass.sections.address();
    // A statement that failed may have left out some of its bytes.
    if (address % 2 != 0 && pass.diagnostics.errors_met() == errors_when_even) {
        pass.diagnostics.error(operation_column,
                               fmt::format("a word cannot go at the odd address {:o}; put .EVEN "
                                           "after the bytes before it",
                                           address));
    }
    pass.reserve(address % 2);
    errors_when_even = pass.diagnostics.errors_met();
}

} // namespace callsim::pdp11::macro11
