#pragma once

#include "callsim/cpu/samson/micro_program.hpp"

namespace callsim::samson::micro {

/// Runs routines from a control store's lists: a user's, and all while their steps are shown.
class Interpreter {
public:
    /// A step as waves and traces show it.
    struct Shown {
        std::string label;
        std::string text; ///< empty if it takes no cycle
    };
    using Observer = std::function<void(const Shown&)>;

    Interpreter(const Program& program, Datapath& datapath) : program_{program}, d_{datapath} {}

    /// The observer, if any, hears of each step that takes time as it begins.
    void observe(Observer observer);

    /// The host's code for a routine; null if it has to be run here.
    [[nodiscard]] samson::Routine code_of(std::size_t routine) const {
        return observer_ ? nullptr : program_.routines[routine].compiled;
    }

    /// It takes a cycle at least.
    void enter(std::size_t routine);

private:
    void run(std::size_t number);
    void catch_up(Cause cause);

    const Program& program_;
    Datapath& d_;
    Observer observer_;
    std::vector<Shown> shown_; ///< by micro-address
    Cycles decided_at_ = never;
    unsigned decisions_ = 0; ///< steps without a cycle, since time last passed
};

} // namespace callsim::samson::micro
