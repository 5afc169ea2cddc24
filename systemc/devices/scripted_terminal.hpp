#pragma once

#include "callsim/devices/terminal.hpp"

#include <string>

namespace callsim {

/// A console with its input given beforehand, and its output kept.
class ScriptedTerminal : public Terminal {
public:
    explicit ScriptedTerminal(std::string input = {}) : input_{std::move(input)} {}

    Key read() override {
        return typed_ < input_.size()
                   ? Key{Key::State::typed, static_cast<unsigned char>(input_[typed_++])}
                   : Key{Key::State::ended};
    }
    void write(unsigned char code) override { output_ += static_cast<char>(code); }

    [[nodiscard]] const std::string& output() const { return output_; }

private:
    std::string input_;
    std::size_t typed_ = 0;
    std::string output_;
};

} // namespace callsim
