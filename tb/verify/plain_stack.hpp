#pragma once

#include "callsim/cosim/comparison.hpp"

#include <stdexcept>
#include <vector>

namespace callsim::verify {

/// A unit's outputs contradict the plain stack.
class CheckFailure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Whether a unit must take the model's cycles.
enum class Timing { of_the_model, its_own };

/// The reference: a vector without registers, pointers or a policy, and the spill area's memory. It
/// shares no code with the model.
class PlainStack {
public:
    explicit PlainStack(unsigned registers, Timing timing = Timing::of_the_model)
        : registers_{registers}, timing_{timing} {}

    [[nodiscard]] unsigned registers() const { return registers_; }
    [[nodiscard]] regstack::WordCount size() const {
        return static_cast<regstack::WordCount>(words_.size());
    }
    [[nodiscard]] regstack::Window window() const { return window_; }
    [[nodiscard]] regstack::Word memory(regstack::WordCount index) const {
        return index < memory_.size() ? memory_[index] : 0;
    }

    [[nodiscard]] regstack::Refusal judge(const regstack::Inputs& inputs, bool engine_busy) const;

    /// Checks a cycle's outputs, and follows its command and transfer. Throws CheckFailure.
    void follow(const regstack::Inputs& inputs, const cosim::Outputs& outputs);

private:
    [[nodiscard]] regstack::Refusal judge_window(const regstack::Inputs& inputs) const;
    void check_stall(const regstack::Inputs& inputs, const regstack::Status& status);
    void check_transfer(const regstack::Inputs& inputs, const regstack::Status& status);
    void check_answer(const regstack::Inputs& inputs, const cosim::Outputs& outputs) const;
    void carry_out(const regstack::Command& command);

    unsigned registers_;
    Timing timing_;
    std::vector<regstack::Word> words_;
    std::vector<regstack::Word> memory_;
    regstack::Window window_;
    unsigned moves_in_stall_ = 0;
    unsigned pause_ = 0; ///< cycles of a stall since a word last moved
    regstack::WordCount stored_ = 0;
};

} // namespace callsim::verify
