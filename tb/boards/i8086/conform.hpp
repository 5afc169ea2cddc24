#pragma once

#include "callsim/conform/cases.hpp"

namespace callsim::i8086 {

/// Runs the cases of the SingleStepTests 8086 suite, from one file or a folder of them, and
/// compares the pins in every clock, the registers, memory and the queue. A metadata.json in the
/// folder or above it masks the undefined flags. A failure is a file's first, with their number.
/// Throws InputError if a file is not of that form.
Conformance conform(const std::filesystem::path& path);

} // namespace callsim::i8086
