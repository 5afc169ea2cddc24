#include "callsim/cli/signals.hpp"

#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstring>

namespace callsim::cli {
namespace {

volatile std::sig_atomic_t interrupt_flag = 0;

} // namespace

void catch_interrupts() {
    struct sigaction action {};
    action.sa_handler = [](int) { interrupt_flag = 1; };
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction before {};
        sigaction(number, nullptr, &before);
        // Under nohup a hang-up is meant to pass.
        if (number != SIGHUP || before.sa_handler != SIG_IGN) {
            sigaction(number, &action, nullptr);
        }
    }
}

bool was_interrupted() {
    return interrupt_flag != 0;
}

void forget_interrupt() {
    interrupt_flag = 0;
}

void ignore_write_signals() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

void flush_standard_output() {
    // A write that Ctrl-C cut short is no failure of the stream.
    if ((std::fflush(stdout) != 0 || std::ferror(stdout) != 0) && !was_interrupted()) {
        throw InputError{fmt::format("callsim: error: cannot write to standard output: {}",
                                     std::strerror(errno))};
    }
}

} // namespace callsim::cli
