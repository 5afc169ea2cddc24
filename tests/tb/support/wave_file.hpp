#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

namespace callsim::testing {

/// A waveform read back: for each dotted name, the values that it takes, by time in picoseconds.
/// Bits are in binary without leading zeros; a value that repeats the last is left out.
using Waves = std::map<std::string, std::map<std::uint64_t, std::string>>;

/// Reads VCD by its grammar, and FST through GTKWave's fst2vcd.
Waves read_waves(const std::filesystem::path& path);

/// What a signal shows at a time. Throws if it is not in the waveform, or has no value yet.
const std::string& value_at(const Waves& waves, const std::string& name, std::uint64_t time);

} // namespace callsim::testing
