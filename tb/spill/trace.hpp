#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace callsim::spill {

/// The calls and returns of a run. No return lacks its call, but calls may stay open.
struct Trace {
    struct Event {
        std::uint32_t words; ///< of the frame that a call pushes; 0 for a return
        std::uint32_t line;
    };

    std::string name;
    std::vector<Event> events{};
    Event largest{};              ///< the first call with the largest frame
    std::uint64_t peak_words = 0; ///< of all frames together
    std::uint64_t calls = 0;
    /// A temporary file that has the events before those in memory, if there are many.
    std::shared_ptr<std::FILE> earlier_events{};

    void for_each_event(const std::function<void(const Event&)>& visit) const;
};

/// Reads "call NAME N" and "ret" lines. Throws InputError with the line.
Trace parse_trace(const std::string& name, std::string_view text);

/// The same for a file of any length. Memory grows only with the depth of its calls.
Trace read_trace(const std::filesystem::path& path);

/// Throws InputError, with its line, if a frame is larger than the registers.
void check_fit(const Trace& trace, unsigned registers);

} // namespace callsim::spill
