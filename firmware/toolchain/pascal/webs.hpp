#pragma once

#include "callsim/toolchain/pascal/flow.hpp"

namespace callsim::pascal {

/// A statement reads at one point, and writes at the next.
using Point = std::uint32_t;

constexpr Point reading(std::size_t statement) {
    return static_cast<Point>(2 * statement);
}
constexpr Point writing(std::size_t statement) {
    return reading(statement) + 1;
}

/// The connected points at which a variable is live. A variable that serves several purposes in
/// turn has several webs, and each may have a home of its own.
struct Web {
    const Variable* variable;
    std::vector<Point> points{};
};

/// The webs of a few private variables, from one statement of a lowered procedure on.
class Webs {
public:
    /// More would make the work grow faster than the procedure.
    static constexpr std::size_t most_variables = 64;

    Webs(const std::vector<Statement>& body, const Flow& flow, std::size_t first,
         std::vector<const Variable*> variables);

    [[nodiscard]] const std::vector<Web>& all() const { return webs_; }
    /// The web of a variable that the statement names, if it is one of the few.
    [[nodiscard]] std::optional<std::size_t> at(std::size_t statement,
                                                const Variable* variable) const;
    /// The web that has the value which the variable starts with, if anything reads that.
    [[nodiscard]] std::optional<std::size_t> at_entry(const Variable* variable) const;
    /// Whether the statement sets one of the few to a value that nothing reads.
    [[nodiscard]] bool is_dead(std::size_t statement) const;

private:
    using Variables = std::uint64_t; ///< a bit for each

    [[nodiscard]] Variables bit_of(const Variable* variable) const;
    [[nodiscard]] Variables present_at(Point point) const;
    [[nodiscard]] std::size_t mention(std::size_t statement, Variables variable) const;
    void find_liveness();
    void grow_web(Point start, Variables variable, std::vector<Variables>& seen);

    const Flow& flow_;
    std::size_t first_;
    std::vector<const Variable*> variables_;
    std::unordered_map<const Variable*, Variables> bits_;
    std::vector<std::vector<std::size_t>> predecessors_;
    std::vector<Variables> read_;    ///< by each statement
    std::vector<Variables> written_; ///< likewise
    std::vector<Variables> live_;    ///< at each point
    std::vector<std::size_t> first_mention_;
    std::vector<std::size_t> web_of_mention_;
    std::unordered_map<const Variable*, std::size_t> entering_;
    std::vector<Web> webs_;
};

} // namespace callsim::pascal
