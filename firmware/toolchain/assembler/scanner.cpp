#include "callsim/toolchain/assembler/scanner.hpp"

#include "callsim/toolchain/assembler/diagnostics.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::assembler {

std::string_view Scanner::take(std::size_t count) {
    const std::string_view taken = line_.substr(position_, count);
    position_ += taken.size();
    return taken;
}

bool Scanner::accept(char wanted) {
    if (peek() != wanted) {
        return false;
    }
    take(1);
    return true;
}

bool Scanner::accept(std::string_view wanted) {
    if (peek() != wanted.front() || !rest().starts_with(wanted)) {
        return false;
    }
    take(wanted.size());
    return true;
}

void Scanner::expect(char wanted) {
    if (!accept(wanted)) {
        fail_expecting(quote({&wanted, 1}));
    }
}

void Scanner::expect_end() {
    if (!at_end()) {
        fail_expecting(fmt::format("the end of the statement or a \"{}\" comment", comment_));
    }
}

void Scanner::fail(const std::string& message) {
    throw SyntaxError{column(), message};
}

void Scanner::fail_expecting(std::string_view what) {
    if (at_end()) {
        fail(fmt::format("expected {}, but the statement ends", what));
    }
    const std::string_view found =
        Scanner{*this}.take_while([this](char c) { return !is_blank(c) && c != comment_; });
    // A typographic dash or quote, or a no-break space, looks just like the right character.
    const bool is_ascii = static_cast<unsigned char>(found.front()) < 0x80;
    fail(fmt::format("expected {}, but found {}{}", what, quote(found),
                     is_ascii ? "" : ", which is not ASCII"));
}

} // namespace callsim::assembler
