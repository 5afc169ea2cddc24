#pragma once

#include "callsim/sim/probe.hpp"

#include <string>
#include <vector>

namespace callsim {

/// One of the signals of a waveform.
struct WaveSignal {
    std::string name; ///< with its whole path, as the waveform has it
    unsigned width;
    std::string_view description;
    Probe* probe; ///< null for the clock and the cycle's number
};

inline constexpr unsigned cycle_number_bits = 48;

/// The signals below a module that any of the patterns picks, or all of them if there is none.
///
/// A pattern is a shell's, in either letter case. It picks a signal if it matches some whole parts
/// of its dotted name, so `sync`, `bus`, `cpu.bus.*` and `*.sy?c` all pick `pdp11.cpu.bus.sync`.
/// Throws InputError, with a suggestion, for a pattern that picks nothing.
std::vector<WaveSignal> pick_signals(const sc_core::sc_object& root,
                                     const std::vector<std::string>& patterns);

/// The one signal whose name ends in these parts. Throws InputError if none does, or several.
WaveSignal find_signal(const sc_core::sc_object& root, const std::string& name);

} // namespace callsim
