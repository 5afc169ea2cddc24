#include "callsim/sim/timeline.hpp"

#include <numeric>

namespace callsim {

void Timeline::spend_yielding(Cycles until, std::size_t cause) {
    spend_until(until, cause);
}

Timeline::Account Timeline::account_at(Cycles cycle) const {
    Account account = account_;
    account[blocked_on_] += std::max(cycle, first_) - first_ - total(account_);
    return account;
}

Cycles total(const Timeline::Account& account) {
    return std::accumulate(account.begin(), account.end(), Cycles{0});
}

} // namespace callsim
