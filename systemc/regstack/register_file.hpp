#pragma once

#include "callsim/regstack/ports.hpp"

#include <array>

namespace callsim::regstack {

/// The circular file with its pointers and the window. It keeps no time, and carries out only
/// what `judge` has allowed.
class RegisterFile {
public:
    explicit RegisterFile(unsigned registers);

    [[nodiscard]] unsigned registers() const { return registers_; }
    [[nodiscard]] unsigned top() const { return top_; }       ///< the register that a push takes
    [[nodiscard]] unsigned bottom() const { return bottom_; } ///< the oldest resident word's
    [[nodiscard]] Window window() const { return window_; }
    [[nodiscard]] unsigned resident() const { return below_ + window_.live; }
    [[nodiscard]] WordCount stored() const { return stored_; }
    [[nodiscard]] WordCount words() const { return stored_ + resident(); }
    [[nodiscard]] Word physical(unsigned place) const { return words_[place]; }

    /// Whether the window's words are resident, and there is room for its need.
    [[nodiscard]] bool holds_window() const {
        return below_ >= 0 && below_ + window_.need <= registers_;
    }

    [[nodiscard]] bool has(unsigned number) const { return number < window_.live; }
    [[nodiscard]] Word read(unsigned number) const { return words_[under_top(number + 1)]; }

    /// What the unit answers to a cycle's reads and command when it is ready.
    [[nodiscard]] Answer answer(const Inputs& inputs, bool engine_busy) const;

    /// For `pop`, `push` and `write`.
    [[nodiscard]] Refusal judge_operation(Op op, unsigned pops, unsigned number) const {
        if (op == Op::write && !has(number)) {
            return Refusal::bad_register;
        }
        if (pops > window_.live) {
            return Refusal::underflow;
        }
        return op == Op::push && window_.live - pops == window_.need ? Refusal::overflow
                                                                     : Refusal::none;
    }

    void operate(Op op, unsigned pops, unsigned number, Word data) {
        if (op == Op::write) {
            change(under_top(number + 1), data);
        }
        top_ = under_top(pops);
        window_.live -= pops;
        if (op == Op::push) {
            change(top_, data);
            top_ = next(top_);
            ++window_.live;
        }
    }

    /// For the commands that set the window.
    [[nodiscard]] Refusal judge_window(const Command& command, WordCount capacity) const;
    void set_window(const Command& command);

    /// For any command.
    void carry_out(const Command& command);

    [[nodiscard]] Word oldest() const { return words_[bottom_]; }
    [[nodiscard]] bool is_oldest_unchanged() const { return unchanged_[bottom_]; }
    void spill();
    void fill(Word word);

private:
    [[nodiscard]] unsigned next(unsigned place) const {
        return place + 1 == registers_ ? 0 : place + 1;
    }
    [[nodiscard]] unsigned under_top(unsigned distance) const {
        return top_ - distance + (top_ < distance ? registers_ : 0);
    }
    void change(unsigned place, Word data) {
        words_[place] = data;
        unchanged_[place] = false;
    }

    unsigned registers_;
    unsigned top_ = 0;
    unsigned bottom_ = 0;
    Window window_;
    int below_ = 0; ///< resident words under the window; negative while some of its own are not
    WordCount stored_ = 0;
    std::array<Word, max_registers> words_{};
    std::array<bool, max_registers> unchanged_{};
};

} // namespace callsim::regstack
