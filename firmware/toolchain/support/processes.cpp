#include "callsim/toolchain/support/processes.hpp"

#include "callsim/toolchain/support/files.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/scratch_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <map>
#include <optional>
#include <system_error>
#include <thread>

namespace callsim {
namespace {

pid_t start_program(const Job& job) {
    std::vector<char*> argv;
    argv.reserve(job.arguments.size() + 1);
    for (const std::string& argument : job.arguments) {
        argv.push_back(const_cast<char*>(argument.c_str()));
    }
    argv.push_back(nullptr);

    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, job.input.c_str(), O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, job.output.c_str(),
                                     O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, job.errors.c_str(),
                                     O_WRONLY | O_CREAT, 0600);
    if (!job.folder.empty()) {
        posix_spawn_file_actions_addchdir_np(&streams, job.folder.c_str());
    }
    pid_t process = 0;
    const int error = posix_spawnp(&process, argv[0], &streams, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&streams);
    if (error != 0) {
        throw std::system_error{error, std::generic_category(),
                                "cannot start " + job.arguments.front()};
    }
    return process;
}

pid_t start_copy(const std::function<int()>& work) {
    const pid_t process = fork();
    if (process < 0) {
        throw std::system_error{errno, std::generic_category(), "cannot start a process"};
    }
    if (process > 0) {
        return process;
    }
    // The copy must not outlive us, nor unwind into our destructors or flush our buffers.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    try {
        _exit(work());
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        _exit(EXIT_FAILURE);
    }
}

/// A running job. It is killed if it is dropped before it has ended.
class Child {
public:
    explicit Child(const Job& job)
        : process_{job.work ? start_copy(job.work) : start_program(job)}, timeout_{job.timeout} {
        if (job.memory_limit != 0) {
            const rlimit limit{job.memory_limit, job.memory_limit};
            prlimit(process_, RLIMIT_AS, &limit, nullptr);
        }
    }

    ~Child() {
        if (process_ != 0) {
            kill(process_, SIGKILL);
            waitpid(process_, nullptr, 0);
        }
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    std::optional<Ending> ending() {
        const std::chrono::duration<double> age = std::chrono::steady_clock::now() - began_;
        int status = 0;
        if (waitpid(process_, &status, WNOHANG) == process_) {
            process_ = 0;
            return WIFEXITED(status)
                       ? Ending{Ending::Kind::exited, WEXITSTATUS(status), age.count()}
                       : Ending{Ending::Kind::crashed, WTERMSIG(status), age.count()};
        }
        return age > timeout_ ? std::optional{Ending{Ending::Kind::timed_out, 0, age.count()}}
                              : std::nullopt;
    }

private:
    pid_t process_ = 0;
    std::chrono::seconds timeout_;
    std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

} // namespace

void run_jobs(const std::vector<Job>& jobs, unsigned at_once,
              const std::function<void(std::size_t, const Ending&)>& report,
              const std::function<bool()>& should_stop) {
    run_jobs(
        jobs.size(), [&jobs](std::size_t index) { return jobs[index]; }, at_once, report,
        should_stop);
}

void run_jobs(std::size_t count, const std::function<std::optional<Job>(std::size_t)>& make_job,
              unsigned at_once, const std::function<void(std::size_t, const Ending&)>& report,
              const std::function<bool()>& should_stop) {
    std::map<std::size_t, Child> running;
    for (std::size_t next = 0; next < count || !running.empty();) {
        for (; next < count && running.size() < at_once && !should_stop(); ++next) {
            if (const std::optional<Job> job = make_job(next)) {
                running.try_emplace(next, *job);
            }
        }
        std::this_thread::sleep_for(std::chrono::microseconds{500});
        if (should_stop()) {
            return;
        }
        for (auto child = running.begin(); child != running.end();) {
            const std::size_t index = child->first;
            if (const std::optional<Ending> ending = child->second.ending()) {
                child = running.erase(child);
                report(index, *ending);
            } else {
                ++child;
            }
        }
    }
}

HostResult run_host_program(const HostCommand& command) {
    const ScratchFolder streams;
    const Job job{command.arguments,   streams.write("in", command.input),
                  streams / "out",     streams / "err",
                  command.timeout,     command.folder,
                  command.memory_limit};
    Ending ending{};
    run_jobs(
        {job}, 1, [&](std::size_t, const Ending& how) { ending = how; }, [] { return false; });
    if (ending.kind == Ending::Kind::timed_out) {
        return {ending, "", ""};
    }
    return {ending, read_file(job.output), read_file(job.errors)};
}

HostResult run_host_tool(const HostCommand& command, std::string_view package,
                         const std::filesystem::path& source) {
    const std::string prefix =
        fmt::format("{}: error: {}", source.string(), command.arguments.front());
    try {
        HostResult result = run_host_program(command);
        if (result.ending.kind == Ending::Kind::timed_out) {
            throw InputError{fmt::format("{} did not finish within the limit of {} seconds", prefix,
                                         command.timeout.count())};
        }
        if (result.ending.kind == Ending::Kind::crashed) {
            throw InputError{fmt::format("{} stopped: {}", prefix, strsignal(result.ending.code))};
        }
        return result;
    } catch (const std::system_error& error) {
        throw InputError{fmt::format("{} is needed for this file (Debian package {}): {}", prefix,
                                     package, error.what())};
    }
}

} // namespace callsim
