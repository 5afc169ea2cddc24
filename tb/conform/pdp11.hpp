#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace callsim {

struct Conformance {
    std::size_t cases = 0;
    std::vector<std::string> failures; ///< one line each
};

namespace pdp11 {

/// Runs each program of a reference file (JSON, plain or gzipped), and compares every bus cycle in
/// kind, address, data, start and length. Throws InputError if the file is not of that form.
Conformance conform(const std::filesystem::path& path);

} // namespace pdp11
} // namespace callsim
