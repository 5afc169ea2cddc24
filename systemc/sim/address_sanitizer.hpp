#pragma once

namespace callsim {

/// Call after SystemC's threads have run, and before a method process may throw. It does nothing
/// inside a thread, or in an ordinary build.
void restore_sanitizer_stack();

} // namespace callsim
