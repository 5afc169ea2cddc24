#pragma once

#include "callsim/memory/local_port.hpp"

namespace callsim {

/// The caches and the write buffer that a port's `data` path leads through and its `bus` path does
/// not, with those that the paths name. Call once the sockets are bound. Throws SettingError for a
/// second write buffer, which coherence cannot follow.
Coherence::Copies private_copies(const LocalPort::Paths& paths);

} // namespace callsim
