#include "callsim/cli/host_terminal.hpp"

#include "callsim/cli/signals.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

namespace callsim::cli {

HostTerminal::HostTerminal() : is_keyboard_{isatty(STDIN_FILENO) != 0} {}

HostTerminal::~HostTerminal() {
    if (saved_mode_) {
        tcsetattr(STDIN_FILENO, TCSANOW, &*saved_mode_);
    }
}

void HostTerminal::take_over_keyboard() {
    termios mode{};
    if (!saved_mode_ && tcgetattr(STDIN_FILENO, &mode) == 0) {
        saved_mode_ = mode;
        mode.c_lflag &= ~(ICANON | ECHO);
        tcsetattr(STDIN_FILENO, TCSANOW, &mode);
    }
}

Terminal::Key HostTerminal::read() {
    // The prompt may be what the other end is waiting for.
    std::fflush(stdout);
    if (is_keyboard_) {
        take_over_keyboard();
    }
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (was_interrupted() || poll(&input, 1, is_keyboard_ ? 0 : -1) <= 0) {
        return {Key::State::not_yet};
    }
    unsigned char code = 0;
    return {::read(STDIN_FILENO, &code, 1) == 1 ? Key::State::typed : Key::State::ended, code};
}

void HostTerminal::write(unsigned char code) {
    std::putchar(code);
    last_written_ = code;
}

void HostTerminal::write_error(unsigned char code) {
    errors_ != nullptr ? errors_->write(std::string(1, static_cast<char>(code))) : write(code);
}

void HostTerminal::warn(std::string_view message) {
    std::fflush(stdout);
    fmt::print(stderr, "{}callsim: warning: {}\n", is_mid_line() ? "\n" : "", message);
}

} // namespace callsim::cli
