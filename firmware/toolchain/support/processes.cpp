#include "callsim/toolchain/support/processes.hpp"

#include "callsim/toolchain/support/files.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/scratch_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <iostream>
#include <map>
#include <optional>
#include <system_error>
#include <thread>

namespace callsim {
namespace {

/// The new process is killed when this one ends, however that happens.
pid_t fork_dependent() {
    const pid_t parent = getpid();
    const pid_t process = fork();
    if (process < 0) {
        throw std::system_error{errno, std::generic_category(), "cannot start a process"};
    }
    if (process == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)) {
        _exit(EXIT_FAILURE);
    }
    return process;
}

bool redirect(int stream, const std::string& path, int flags) {
    const int file = open(path.c_str(), flags, 0600);
    return file == stream || (file >= 0 && dup2(file, stream) >= 0 && close(file) == 0);
}

pid_t start_program(const Job& job) {
    std::vector<char*> argv;
    argv.reserve(job.arguments.size() + 1);
    for (const std::string& argument : job.arguments) {
        argv.push_back(const_cast<char*>(argument.c_str()));
    }
    argv.push_back(nullptr);

    // The pipe carries the reason if the program cannot start, and closes when it does.
    std::array<int, 2> report{};
    if (pipe2(report.data(), O_CLOEXEC) != 0) {
        throw std::system_error{errno, std::generic_category(), "cannot start a process"};
    }
    const pid_t process = fork_dependent();
    if (process == 0) {
        if (redirect(STDIN_FILENO, job.input, O_RDONLY) &&
            redirect(STDOUT_FILENO, job.output, O_WRONLY | O_CREAT) &&
            redirect(STDERR_FILENO, job.errors, O_WRONLY | O_CREAT) &&
            (job.folder.empty() || chdir(job.folder.c_str()) == 0)) {
            execvp(argv[0], argv.data());
        }
        const int error = errno;
        _exit(write(report[1], &error, sizeof error) > 0 ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    close(report[1]);
    int error = 0;
    TEMP_FAILURE_RETRY(read(report[0], &error, sizeof error));
    close(report[0]);
    if (error != 0) {
        waitpid(process, nullptr, 0);
        throw std::system_error{error, std::generic_category(),
                                "cannot start " + job.arguments.front()};
    }
    return process;
}

pid_t start_copy(const std::function<int()>& work) {
    // What is still buffered would be printed by both.
    std::cout.flush();
    std::fflush(stdout);
    if (const pid_t process = fork_dependent(); process > 0) {
        return process;
    }
    // The copy must not unwind into our destructors or flush our buffers.
    try {
        _exit(work());
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        _exit(EXIT_FAILURE);
    }
}

[[noreturn]] void end_like(const Ending& ending) {
    if (ending.kind == Ending::Kind::crashed) {
        std::raise(ending.code);
    }
    _exit(ending.kind == Ending::Kind::exited ? ending.code : 128 + ending.code);
}

} // namespace

// These have a namespace with a name, since a WaitingCopy holds them.
namespace processes {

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

    std::optional<Ending> ending(int wait_options = WNOHANG) {
        const std::chrono::duration<double> age = std::chrono::steady_clock::now() - began_;
        int status = 0;
        if (waitpid(process_, &status, wait_options) == process_) {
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

/// One end of a stream of messages between two processes.
class Channel {
public:
    struct Message {
        bool is_last;
        std::string text;
    };

    explicit Channel(int socket) : socket_{socket} {}
    ~Channel() { close(socket_); }
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;

    /// If the other end is gone, the next receive() says so.
    void send(const Message& message) const {
        const Header header{message.is_last ? 1U : 0U, message.text.size()};
        std::string bytes{reinterpret_cast<const char*>(&header), sizeof header};
        bytes += message.text;
        transfer(bytes.data(), bytes.size(), ::send);
    }

    /// Nothing if the other end is gone.
    [[nodiscard]] std::optional<Message> receive() const {
        Header header{};
        if (!transfer(reinterpret_cast<char*>(&header), sizeof header, recv)) {
            return std::nullopt;
        }
        Message message{header.is_last != 0, std::string(header.size, '\0')};
        return transfer(message.text.data(), header.size, recv) ? std::optional{std::move(message)}
                                                                : std::nullopt;
    }

private:
    struct Header {
        std::size_t is_last;
        std::size_t size;
    };

    template <typename Call>
    bool transfer(char* bytes, std::size_t size, Call call) const {
        for (std::size_t done = 0; done < size;) {
            const ssize_t count = call(socket_, bytes + done, size - done, MSG_NOSIGNAL);
            if (count == 0 || (count < 0 && errno != EINTR)) {
                return false;
            }
            done += std::max<ssize_t>(count, 0);
        }
        return true;
    }

    int socket_;
};

} // namespace processes

using processes::Channel;
using processes::Child;

struct WaitingCopy::Link {
    Channel channel;
    std::optional<Child> child;

    explicit Link(int socket) : channel{socket} {}
};

WaitingCopy::WaitingCopy(const Work& work) {
    std::array<int, 2> sockets{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) {
        throw std::system_error{errno, std::generic_category(), "cannot start a process"};
    }
    const Channel theirs{sockets[1]};
    link_ = std::make_unique<Link>(sockets[0]);
    const auto ask = [&theirs](const std::string& question) {
        theirs.send({false, question});
        return theirs.receive().value().text;
    };
    const auto serve = [&] {
        while (const std::optional<Channel::Message> order = theirs.receive()) {
            const std::string result = work(order->text, ask);
            std::cout.flush();
            std::fflush(stdout);
            theirs.send({true, result});
        }
        return 0;
    };
    link_->child.emplace(Job{.timeout = std::chrono::seconds::max(), .work = serve});
}

WaitingCopy::~WaitingCopy() = default;

std::string WaitingCopy::call(const std::string& order, const Dialogue& answer) {
    link_->channel.send({false, order});
    while (std::optional<Channel::Message> message = link_->channel.receive()) {
        if (message->is_last) {
            return std::move(message->text);
        }
        link_->channel.send({false, answer(message->text)});
    }
    std::optional<Ending> ending;
    do {
        ending = link_->child->ending(0);
    } while (!ending && errno == EINTR);
    end_like(ending.value_or(Ending{Ending::Kind::exited, EXIT_FAILURE, 0}));
}

std::string call_in_copy(const std::function<std::string(const Dialogue& ask)>& work,
                         const Dialogue& answer) {
    WaitingCopy copy{[&work](const std::string&, const Dialogue& ask) { return work(ask); }};
    return copy.call({}, answer);
}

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
