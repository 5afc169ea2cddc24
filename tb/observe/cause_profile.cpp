#include "callsim/observe/cause_profile.hpp"

namespace callsim {

CauseProfile::CauseProfile(Processor& processor, const CallStack& calls)
    : processor_{processor}, calls_{calls}, causes_{processor.cause_names().size()} {
    processor.control.listen([this](const ControlEvent& event) {
        ledger_.settle(event.cycle, processor_.account(), causes_);
        ledger_.running = calls_.running();
    });
}

void CauseProfile::Ledger::settle(Cycles end, const Timeline::Account& account,
                                  std::size_t causes) {
    accounts.resize(std::max<std::size_t>(accounts.size(), running + 1));
    debts.push_back({running, std::max(end, since) - since});
    since = std::max(end, since);
    for (Debt& debt : debts) {
        // What is left over belongs to the next procedure's fetch, and the first causes are those.
        for (std::size_t cause = causes; cause-- > 0;) {
            const Cycles unshared = std::max(account[cause], shared_out[cause]) - shared_out[cause];
            const Cycles share = std::min(debt.cycles, unshared);
            accounts[debt.procedure][cause] += share;
            shared_out[cause] += share;
            debt.cycles -= share;
        }
    }
    std::erase_if(debts, [](const Debt& debt) { return debt.cycles == 0; });
}

std::vector<Timeline::Account> CauseProfile::accounts() const {
    Ledger ledger = ledger_;
    ledger.settle(processor_.cycles(), processor_.account(), causes_);
    return ledger.accounts;
}

} // namespace callsim
