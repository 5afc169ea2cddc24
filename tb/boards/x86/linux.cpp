#include "callsim/boards/x86/linux.hpp"

#include <fmt/format.h>

namespace callsim::x86 {
namespace {

struct CallNumbers {
    Word read, write, brk, exit, exit_group;
};

constexpr CallNumbers numbers_32{3, 4, 45, 1, 252};
constexpr CallNumbers numbers_64{0, 1, 12, 60, 231};

constexpr std::int64_t bad_file = -9;
constexpr std::int64_t bad_address = -14;

/// A longer read or write is cut short, as Linux may do too.
constexpr Word longest_transfer = 1 << 20;

} // namespace

void Linux::place_heap(Range heap) {
    heap_ = heap;
    break_ = heap.start;
}

SystemCalls::Answer Linux::serve(const Request& request) {
    const CallNumbers& numbers = request.numbering == Mode::x64 ? numbers_64 : numbers_32;
    const auto [first, buffer, count] = request.arguments;
    const Word file = first & mask_of(4);
    if (request.number == numbers.read) {
        return read(file, buffer, std::min(count, longest_transfer));
    }
    if (request.number == numbers.write) {
        return {Answer::Kind::done, write(file, buffer, std::min(count, longest_transfer))};
    }
    if (request.number == numbers.brk) {
        return {Answer::Kind::done, static_cast<std::int64_t>(move_break(first))};
    }
    if (request.number == numbers.exit || request.number == numbers.exit_group) {
        return {Answer::Kind::exit, static_cast<std::int64_t>(first & 0xFF)};
    }
    throw Fault{
        fmt::format("unknown system call {}; only read ({}), write ({}), brk ({}) and exit ({}) "
                    "are served, so open no "
                    "files, and give callsim the .c file instead of linking the host's C library",
                    request.number, numbers.read, numbers.write, numbers.brk, numbers.exit)};
}

SystemCalls::Answer Linux::read(Word file, Address buffer, Word count) {
    if (file != 0) {
        return {Answer::Kind::done, bad_file};
    }
    if (count != 0 && !gather_input(count)) {
        return {Answer::Kind::ask_again};
    }
    const auto bytes = std::span{input_}.first(std::min<std::size_t>(count, input_.size()));
    if (board_.poke(buffer, bytes) < bytes.size()) {
        return {Answer::Kind::done, bad_address};
    }
    const auto taken = std::ssize(bytes);
    input_.erase(input_.begin(), input_.begin() + taken);
    is_line_complete_ = is_line_complete_ && !input_.empty();
    return {Answer::Kind::done, taken};
}

/// Piped input fills the buffer, so that a run repeats exactly; a keyboard gives a line.
bool Linux::gather_input(Word count) {
    while (terminal_.is_keyboard() ? !is_line_complete_ : input_.size() < count) {
        const Terminal::Key key = terminal_.read();
        if (key.state != Terminal::Key::State::typed) {
            return key.state == Terminal::Key::State::ended;
        }
        if (terminal_.is_keyboard()) {
            is_line_complete_ = edit_line(key.code);
        } else {
            input_.push_back(key.code);
        }
    }
    return true;
}

/// Returns whether the key ends the line.
bool Linux::edit_line(unsigned char key) {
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

std::int64_t Linux::write(Word file, Address buffer, Word count) {
    if (file != 1 && file != 2) {
        return bad_file;
    }
    std::vector<unsigned char> bytes(count);
    if (board_.peek(buffer, bytes) < count) {
        return bad_address;
    }
    for (const unsigned char code : bytes) {
        terminal_.write(code);
    }
    return std::ssize(bytes);
}

/// What is given back is cleared, since new heap reads as zero.
Address Linux::move_break(Address wanted) {
    if (wanted - heap_.start <= heap_.size) {
        const std::vector<unsigned char> zeros(
            std::min(break_ - std::min(wanted, break_), longest_transfer));
        for (Address at = wanted; at < break_; at += zeros.size()) {
            board_.poke(at, std::span{zeros}.first(std::min(zeros.size(), break_ - at)));
        }
        break_ = wanted;
    }
    return break_;
}

} // namespace callsim::x86
