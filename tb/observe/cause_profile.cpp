#include "callsim/observe/cause_profile.hpp"

#include "callsim/ledger/ledger.hpp"

namespace callsim {

CauseProfile::CauseProfile(Processor& processor, const CallStack& calls)
    : processor_{processor}, ledger_{std::make_shared<Ledger>(processor.cause_names().size())} {
    processor.control.listen([this, &calls](const ControlEvent& event) {
        ledger_->charge(running_, event.cycle, processor_.account());
        running_ = calls.running();
    });
}

std::vector<Timeline::Account> CauseProfile::accounts() const {
    return ledger_->closed(running_, processor_.account());
}

} // namespace callsim
