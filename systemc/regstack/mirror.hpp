#pragma once

#include "callsim/regstack/register_file.hpp"

#include <array>

namespace callsim::regstack {

/// The top of a stack as its processor has written it and memory has filled it. It tells a debugger
/// what a unit behind ports holds. Any command is safe, since faulty RTL may accept any.
class Mirror {
public:
    Mirror() = default;
    explicit Mirror(const RegisterFile& file)
        : window_{file.window()}, count_{file.stored() + file.resident()} {
        for (unsigned number = 0; number < file.resident(); ++number) {
            words_[place_of(number)] = file.read(number);
        }
    }

    [[nodiscard]] Window window() const { return window_; }
    [[nodiscard]] WordCount words() const { return count_; }
    [[nodiscard]] Word read(unsigned number) const { return words_[place_of(number)]; }

    void fill(WordCount index, Word word) { words_[index % max_registers] = word; }

    void carry_out(const Command& command) {
        if (command.op == Op::unwind || command.op == Op::adopt) {
            count_ = command.op == Op::adopt ? command.amount : count_ - command.amount;
        }
        if (sets_window(command.op)) {
            window_ = command.op == Op::flush ? Window{} : command.window;
            return;
        }
        if (command.op == Op::write) {
            words_[place_of(command.number)] = command.data;
        }
        const unsigned pushes = command.op == Op::push ? 1 : 0;
        count_ += pushes - command.pops;
        window_.live += pushes - command.pops;
        if (pushes != 0) {
            words_[place_of(0)] = command.data;
        }
    }

private:
    [[nodiscard]] unsigned place_of(unsigned number) const {
        return (count_ - 1 - number) % max_registers;
    }

    Window window_;
    WordCount count_ = 0;
    std::array<Word, max_registers> words_{};
};

} // namespace callsim::regstack
