#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

namespace callsim::regress {

/// A program to run without a shell, its streams in files.
struct Job {
    std::vector<std::string> arguments;
    std::string input;
    std::string output;
    std::string errors;
    std::chrono::seconds timeout;
};

struct Ending {
    enum class Kind { exited, crashed, timed_out };

    Kind kind;
    int code; ///< the exit status, or the signal
    double seconds;
};

/// Runs jobs, several at once, and reports each by its index as it ends. If `should_stop` says so,
/// or a report throws, the running ones are killed and the rest are not started.
void run_jobs(const std::vector<Job>& jobs, unsigned at_once,
              const std::function<void(std::size_t, const Ending&)>& report,
              const std::function<bool()>& should_stop);

} // namespace callsim::regress
