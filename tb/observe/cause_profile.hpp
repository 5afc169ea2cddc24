#pragma once

#include "callsim/observe/call_stack.hpp"

#include <memory>

namespace callsim {

class Ledger;

/// Splits a processor's account among the procedures. Each one's causes sum to its own cycles, and
/// over all procedures each cause sums to the processor's.
class CauseProfile {
public:
    /// The call stack must listen to the processor already.
    CauseProfile(Processor& processor, const CallStack& calls);

    /// Indexed like the call stack's profile.
    [[nodiscard]] std::vector<Timeline::Account> accounts() const;

private:
    const Processor& processor_;
    std::shared_ptr<Ledger> ledger_;
    CallStack::Index running_ = 0;
};

} // namespace callsim
