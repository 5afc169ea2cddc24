#pragma once

#include "callsim/conform/cases.hpp"

namespace callsim::pdp11 {

/// Runs each program of a reference file (JSON, plain or gzipped), and compares every bus cycle in
/// kind, address, data, start and length. Throws InputError if the file is not of that form.
Conformance conform(const std::filesystem::path& path);

} // namespace callsim::pdp11
