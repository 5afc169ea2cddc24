#pragma once

#include "callsim/boards/x86/linux/call.hpp"
#include "callsim/devices/terminal.hpp"

namespace callsim::x86::kernel {

/// The terminal's input, as Linux hands it to a program.
class ConsoleInput {
public:
    explicit ConsoleInput(Terminal& terminal) : terminal_{terminal} {}

    /// Piped input fills the buffer, so that a run repeats exactly; a keyboard gives a line.
    Bytes read(Word count);

private:
    bool edit_line(unsigned char key);

    Terminal& terminal_;
    Bytes input_; ///< taken from the terminal, and not yet read
    bool is_line_complete_ = false;
};

} // namespace callsim::x86::kernel
