#include "callsim/boards/x86/linux/console.hpp"

namespace callsim::x86::kernel {

Bytes ConsoleInput::read(Word count) {
    while (count != 0 && (terminal_.is_keyboard() ? !is_line_complete_ : input_.size() < count)) {
        const Terminal::Key key = terminal_.read();
        if (key.state == Terminal::Key::State::not_yet) {
            throw NotYet{};
        }
        if (key.state == Terminal::Key::State::ended) {
            break;
        }
        if (terminal_.is_keyboard()) {
            is_line_complete_ = edit_line(key.code);
        } else {
            input_.push_back(key.code);
        }
    }
    const auto end = input_.begin() + static_cast<Result>(std::min<Word>(count, input_.size()));
    Bytes taken{input_.begin(), end};
    input_.erase(input_.begin(), end);
    is_line_complete_ = is_line_complete_ && !input_.empty();
    return taken;
}

/// Returns whether the key ends the line.
bool ConsoleInput::edit_line(unsigned char key) {
    constexpr unsigned char control_d = 4;
    constexpr unsigned char rub_out = 127;
    if (key != '\b' && key != rub_out && key != control_d) {
        input_.push_back(key);
        terminal_.write(key);
    } else if (key != control_d && !input_.empty()) {
        input_.pop_back();
        for (const unsigned char code : {'\b', ' ', '\b'}) {
            terminal_.write(code);
        }
    }
    return key == '\n' || key == control_d;
}

} // namespace callsim::x86::kernel
