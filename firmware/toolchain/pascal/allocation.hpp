#pragma once

#include "callsim/toolchain/pascal/target.hpp"
#include "callsim/toolchain/pascal/webs.hpp"

#include <unordered_set>

namespace callsim::pascal {

/// A variable that has a value on entry, and the register that brings it, unless memory does.
struct Arrival {
    const Variable* variable;
    Register reg = no_register;
};

/// The register allocator of every machine. It gives the most used webs of one procedure the
/// registers that save most, and leaves a web in memory if a register would cost more to save.
class Allocation {
public:
    /// It covers the statements from `first` on. Unless the target optimises, all stays in memory.
    Allocation(const Program& program, const Procedure& procedure, const Target& target,
               std::vector<Arrival> arrivals, std::size_t first);

    /// Hands out these registers, afresh each time.
    void assign(const RegisterRules& rules, RegisterSet available);

    // What the next `assign` must respect
    /// The statement changes these registers, so no value can stay in them over it.
    void forbid_over(std::size_t statement, RegisterSet changed);
    /// The statement reads what is in `held` only after it has changed these registers.
    void forbid_late_reading(std::size_t statement, RegisterSet held, RegisterSet changed);
    /// Each web keeps its register or goes to memory; or all go there.
    void freeze(bool keeps_registers);

    /// Of a variable that the statement names; no_register if it is in memory.
    [[nodiscard]] Register home(std::size_t statement, const Variable* variable) const;
    /// Where its first value must go: nowhere if nothing reads that, and no_register for memory.
    [[nodiscard]] std::optional<Register> first_home(const Variable& variable) const;
    [[nodiscard]] bool is_in_memory(const Variable& variable) const;
    /// Whether a statement only stores a value that nothing reads.
    [[nodiscard]] bool can_skip(std::size_t statement) const;
    [[nodiscard]] RegisterSet occupied(Point point) const { return occupied_[point]; }
    [[nodiscard]] RegisterSet used() const { return used_; }
    [[nodiscard]] const std::vector<Arrival>& arrivals() const { return arrivals_; }
    /// Each variable with each register that it has somewhere, in the order of declaration.
    [[nodiscard]] std::vector<std::pair<const Variable*, Register>> homes() const;

private:
    /// What a web would gain, in accesses to memory or moves for each call of the procedure.
    struct Claim {
        double uses = 0;
        double uses_as_base = 0;
        std::vector<std::pair<Register, double>> wishes{};
        std::vector<std::pair<std::size_t, double>> copies{}; ///< to or from another web
        std::optional<Register> arrival{};
        RegisterSet forbidden = 0;
        Register reg = no_register;
    };

    void weigh(std::size_t index, double frequency);
    void weigh_call(std::size_t index, const Call& call, double frequency);
    void weigh_arrivals();
    void wish(std::size_t index, const Variable* variable, Register reg, double frequency);
    [[nodiscard]] RegisterSet free_for(std::size_t web) const;
    [[nodiscard]] double gain(const Claim& claim, Register reg, const RegisterRules& rules) const;
    void place(std::size_t web, RegisterSet allowed, const RegisterRules& rules);

    const Procedure& procedure_;
    const Target& target_;
    std::vector<Arrival> arrivals_;
    Flow flow_;
    Webs webs_;
    std::vector<Claim> claims_; ///< one for each web
    std::vector<std::size_t> most_used_first_;
    std::vector<RegisterSet> changed_;  ///< by each statement
    std::vector<RegisterSet> occupied_; ///< at each point
    RegisterSet used_ = 0;
    std::unordered_set<const Variable*> left_out_; ///< in memory, whatever is assigned
    std::unordered_set<const Variable*> spilled_;
};

} // namespace callsim::pascal
