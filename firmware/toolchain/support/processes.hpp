#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace callsim {

/// A program to run without a shell, its streams in files.
struct Job {
    std::vector<std::string> arguments{};
    std::string input{};
    std::string output{};
    std::string errors{};
    std::chrono::seconds timeout{};
    std::filesystem::path folder{}; ///< where it runs, if not here
    std::size_t memory_limit = 0;   ///< in bytes; 0 is none
    /// If set, a copy of this process calls it instead, with our streams, and exits with its
    /// result.
    std::function<int()> work{};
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

/// The same, with each job made only when its turn comes; an index may have none.
void run_jobs(std::size_t count, const std::function<std::optional<Job>(std::size_t)>& make_job,
              unsigned at_once, const std::function<void(std::size_t, const Ending&)>& report,
              const std::function<bool()>& should_stop);

/// Sends a question from a copy of a process to the original, and gives its answer.
using Dialogue = std::function<std::string(const std::string&)>;

/// Calls `work` in a copy of this process, and returns what it does; `answer` serves its questions
/// here meanwhile. If the copy crashes or exits instead, this process ends in the same way.
std::string call_in_copy(const std::function<std::string(const Dialogue& ask)>& work,
                         const Dialogue& answer);

/// The same, with the copy made now and called later, any number of times.
class WaitingCopy {
public:
    using Work = std::function<std::string(const std::string& order, const Dialogue& ask)>;

    explicit WaitingCopy(const Work& work);
    ~WaitingCopy();

    std::string call(const std::string& order, const Dialogue& answer);

private:
    struct Link;
    std::unique_ptr<Link> link_;
};

struct HostCommand {
    std::vector<std::string> arguments;
    std::string input{};
    std::filesystem::path folder{}; ///< where it runs, if not here
    std::chrono::seconds timeout = std::chrono::hours{1};
    std::size_t memory_limit = 0; ///< in bytes; 0 is none
};

struct HostResult {
    Ending ending;
    std::string out;
    std::string err;

    [[nodiscard]] bool succeeded() const {
        return ending.kind == Ending::Kind::exited && ending.code == 0;
    }
};

/// Runs one program, found on PATH, to its end. Throws std::system_error if it cannot start.
HostResult run_host_program(const HostCommand& command);

/// The same for a tool that works on a user's `source`. Throws InputError if the tool is missing
/// (naming its Debian package), runs out of time or crashes. Its exit status is left to the caller.
HostResult run_host_tool(const HostCommand& command, std::string_view package,
                         const std::filesystem::path& source);

} // namespace callsim
