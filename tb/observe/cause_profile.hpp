#pragma once

#include "callsim/observe/call_stack.hpp"

namespace callsim {

/// Splits a processor's account among the procedures. Each one's causes sum to its own cycles, and
/// over all procedures they sum to the processor's.
class CauseProfile {
public:
    /// The call stack must listen to the processor already.
    CauseProfile(Processor& processor, const CallStack& calls);

    /// Indexed like the call stack's profile.
    [[nodiscard]] std::vector<Timeline::Account> accounts() const;

private:
    /// A processor tells of a call a little before or after the cycle that the call ends on, so
    /// the cycles that a procedure has used wait here until the account covers them.
    struct Ledger {
        struct Debt {
            CallStack::Index procedure;
            Cycles cycles;
        };

        std::vector<Timeline::Account> accounts;
        Timeline::Account shared_out{};
        std::vector<Debt> debts;
        CallStack::Index running = 0;
        Cycles since = 0;

        void settle(Cycles end, const Timeline::Account& account, std::size_t causes);
    };

    const Processor& processor_;
    const CallStack& calls_;
    std::size_t causes_;
    Ledger ledger_;
};

} // namespace callsim
