#pragma once

#include "callsim/run/recordings.hpp"

// The benchmark's stopwatch. Times are by the wall clock, since a run may use a second thread.
namespace callsim::cli {

/// Each a second.
struct Speed {
    double cycles = 0;
    double instructions = 0;
};

/// An output of a run, and the name of its file.
struct TimedOutput {
    std::string_view option;
    std::filesystem::path RecordingRequest::*member;
    const char* name;
    /// Whether it is written as the run goes. If not, the time to write it at the end is left out.
    bool is_streamed = true;
};

inline constexpr TimedOutput timed_waves{"--wave FST", &RecordingRequest::wave, "w.fst"};

Speed time_empty_clock(double seconds);
/// From its first cycle, until it ends or the time is up. The output may be null.
Speed time_program(const Program& program, const TimedOutput* output, double seconds);

struct Contender {
    std::string name;
    std::function<Speed(double)> measure;
    bool is_timed_once = false;
    Speed best{};
};

long peak_kilobytes();
/// Times a contender in a process of its own, and returns the most memory that this took.
long time_round(Contender& contender, double seconds);

} // namespace callsim::cli
