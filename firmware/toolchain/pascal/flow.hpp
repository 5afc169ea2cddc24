#pragma once

// Where control goes in a lowered procedure.

#include "callsim/toolchain/pascal/ir.hpp"

#include <optional>
#include <unordered_map>

namespace callsim::pascal {

/// The label within its procedure that a statement may go to.
std::optional<Label> target_of(const Statement& statement);

bool falls_through(const Statement& statement);

class Flow {
public:
    explicit Flow(const std::vector<Statement>& body);

    [[nodiscard]] std::size_t place_of(Label label) const { return labels_.at(label); }

    template <typename Visit>
    void for_each_successor(std::size_t index, const Visit& visit) const {
        if (falls_through(body_[index]) && index + 1 < body_.size()) {
            visit(index + 1);
        }
        if (const auto label = target_of(body_[index])) {
            visit(place_of(*label));
        }
    }

    /// A guess at how often each statement runs, for each time that `first` does: a branch goes
    /// either way, and a loop repeats eight times.
    [[nodiscard]] std::vector<double> frequencies(std::size_t first) const;

private:
    const std::vector<Statement>& body_;
    std::unordered_map<Label, std::size_t> labels_;
};

/// Shortens the ways through each procedure, and finds its prelude. It ends with tidy_jumps.
void improve_flow(Program& program);

} // namespace callsim::pascal
