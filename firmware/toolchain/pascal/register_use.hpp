#pragma once

#include "callsim/toolchain/pascal/allocation.hpp"

namespace callsim::pascal {

/// Shares a procedure's registers between its variables and the trees of the statement that is
/// being generated. Only the code itself shows which registers a statement changes. So this watches
/// the code, and if a variable's register was changed, has the procedure generated again with
/// another allocation.
class RegisterUse {
public:
    RegisterUse(const Program& program, const Procedure& procedure, const Target& target,
                RegisterSet available);

    void begin_statement(std::size_t index);
    void end_statement();
    /// Whether the code since the last call may stand. If not, the registers are given out again.
    [[nodiscard]] bool settle();

    [[nodiscard]] const Allocation& allocation() const { return *allocation_; }
    /// The statements that run before the frame is open.
    [[nodiscard]] std::size_t prelude() const { return prelude_; }
    /// The registers that the procedure must restore for its caller.
    [[nodiscard]] RegisterSet saved() const;
    /// Of a variable that the statement names; no_register if it is in memory.
    [[nodiscard]] Register home(const Variable* variable) const;

    /// Those that a tree can take at no cost.
    [[nodiscard]] RegisterSet idle() const;
    /// An idle one if there is one, and otherwise the first that holds no part of a tree.
    [[nodiscard]] Register choose(RegisterSet allowed) const;
    [[nodiscard]] bool holds_variable(Register reg) const { return (occupied_ & only(reg)) != 0; }
    void overwrite(RegisterSet registers);
    /// An instruction has just read the variables in these.
    void read(RegisterSet held);

    RegisterSet taken = 0; ///< by parts of a tree

private:
    void allocate(std::size_t first);

    const Program& program_;
    const Procedure& procedure_;
    const Target& target_;
    RegisterSet available_;
    std::optional<Allocation> allocation_;
    std::size_t prelude_ = 0;
    RegisterSet borrowed_ = 0; ///< callee-saved registers that trees need
    int round_ = 0;
    bool has_conflict_ = false;
    bool has_conflict_in_prelude_ = false;

    std::size_t index_ = 0;
    RegisterSet occupied_ = 0;
    RegisterSet written_ = 0;
};

} // namespace callsim::pascal
