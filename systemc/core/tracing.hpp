#pragma once

#include "callsim/sim/probe.hpp"
#include "callsim/sim/timebase.hpp"

namespace callsim {

/// A probe by its dotted name below a module, such as "registers.pc". Throws SettingError, with the
/// nearest name, if there is none.
Probe& find_probe(const sc_core::sc_object& module, std::string_view name);

/// Puts a probe in a SystemC trace file, before the simulation starts. Each change shows in its own
/// cycle, even if the processor runs ahead. A text shows as 32 characters of ASCII.
///
/// The cycles are those of the processor or memory system that holds the probe, or else of the one
/// beside it. Throws SettingError if that does not tell.
void sc_trace(sc_core::sc_trace_file* file, Probe& probe, const std::string& name);
/// The same, for cycles of a given length.
void sc_trace(sc_core::sc_trace_file* file, Probe& probe, const std::string& name,
              const Timebase& timebase);

/// Traces every probe below a module, under its full name.
void trace_probes(sc_core::sc_trace_file* file, const sc_core::sc_object& module);

} // namespace callsim
