#pragma once

#include "callsim/devices/terminal.hpp"

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace callsim {

/// All that a guest has got from its console, so that another run can be given the same.
struct InputLog {
    /// Some answers in a row that were no key.
    struct Gap {
        std::size_t keys_before;
        Terminal::Key::State state;
        std::uint64_t count;
    };

    std::string keys{}; ///< after these, the input has ended
    bool is_keyboard = false;
    std::vector<Gap> gaps{};
};

/// Stands before a terminal, and keeps a log of its input.
class LoggedTerminal : public Terminal {
public:
    explicit LoggedTerminal(Terminal& terminal)
        : terminal_{terminal}, log_{.is_keyboard = terminal.is_keyboard()} {}

    [[nodiscard]] const InputLog& log() const { return log_; }
    void close_log() { is_closed_ = true; }

    [[nodiscard]] bool is_keyboard() const override { return log_.is_keyboard; }
    void write(unsigned char code) override { terminal_.write(code); }
    void write_error(unsigned char code) override { terminal_.write_error(code); }
    void warn(std::string_view message) override { terminal_.warn(message); }
    Key read() override {
        const Key key = terminal_.read();
        if (is_closed_) {
            return key;
        }
        if (key.state == Key::State::typed) {
            log_.keys += static_cast<char>(key.code);
        } else if (!log_.gaps.empty() && log_.gaps.back().keys_before == log_.keys.size() &&
                   log_.gaps.back().state == key.state) {
            ++log_.gaps.back().count;
        } else {
            log_.gaps.push_back({log_.keys.size(), key.state, 1});
        }
        return key;
    }

private:
    Terminal& terminal_;
    InputLog log_;
    bool is_closed_ = false;
};

/// Gives a guest the input of a log, and drops what it prints.
class ReplayedTerminal : public Terminal {
public:
    explicit ReplayedTerminal(InputLog log) : log_{std::move(log)} {}

    [[nodiscard]] bool is_keyboard() const override { return log_.is_keyboard; }
    void write(unsigned char /*code*/) override {}
    Key read() override {
        if (gaps_passed_ < log_.gaps.size() && log_.gaps[gaps_passed_].keys_before == typed_) {
            InputLog::Gap& gap = log_.gaps[gaps_passed_];
            gaps_passed_ += --gap.count == 0 ? 1 : 0;
            return {gap.state};
        }
        if (typed_ == log_.keys.size()) {
            return {Key::State::ended};
        }
        return {Key::State::typed, static_cast<unsigned char>(log_.keys[typed_++])};
    }

private:
    InputLog log_;
    std::size_t typed_ = 0;
    std::size_t gaps_passed_ = 0;
};

} // namespace callsim
