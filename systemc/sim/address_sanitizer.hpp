#pragma once

namespace callsim {

/// Call on the main stack, after SystemC's threads have run. It does nothing in an ordinary build.
void restore_sanitizer_stack();

} // namespace callsim
