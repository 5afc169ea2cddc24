#pragma once

namespace callsim::cli {

/// From now on Ctrl-C, SIGTERM and SIGHUP only set a flag, and end a read that blocks.
void catch_interrupts();
[[nodiscard]] bool was_interrupted();
void forget_interrupt();

/// Turns a closed pipe or a file-size limit into a failed write, which can be reported.
void ignore_write_signals();

/// Throws InputError if anything written to standard output was lost.
void flush_standard_output();

} // namespace callsim::cli
