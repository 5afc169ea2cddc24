#pragma once

#include "callsim/observe/output_file.hpp"
#include "callsim/sim/timebase.hpp"

#include <optional>

namespace callsim {

/// What GTKWave shows first.
struct FirstView {
    std::vector<std::string_view> probes; ///< below the root; the clock and the cycle come first
    bool is_octal = false;
    Cycles from = 0;
    std::optional<Cycles> marker{};
    std::vector<std::string> patterns{}; ///< if there are any, it shows what they pick instead
};

/// Where the save file of a waveform goes; nothing if the user has made that file or saved over it.
std::optional<std::filesystem::path> free_save_file(const std::filesystem::path& waveform);

/// The command that shows a waveform with its save file.
std::vector<std::string> viewer_words(const std::filesystem::path& waveform);

/// Writes a GTKWave save file beside a waveform, and returns its path. A save file that the user
/// has made or saved over is left as it is.
std::filesystem::path write_save_file(OutputFiles& outputs, const std::filesystem::path& waveform,
                                      const sc_core::sc_object& root, const Timebase& timebase,
                                      const FirstView& view);

} // namespace callsim
