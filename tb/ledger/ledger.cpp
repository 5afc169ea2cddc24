#include "callsim/ledger/ledger.hpp"

namespace callsim {

void Ledger::charge(Owner owner, Cycles end, const Timeline::Account& account) {
    if (owner >= accounts_.size()) {
        accounts_.resize(owner + 1);
    }
    for (std::size_t cause = 0; cause < causes_; ++cause) {
        if (account[cause] < shared_out_[cause]) [[unlikely]] {
            take_back(cause, shared_out_[cause] - account[cause]);
        }
    }
    if (end > end_) {
        debts_.push_back(latest_turns_[turns_++ % latest_turns_.size()] = {owner, end - end_});
        end_ = end;
    }
    pay_debts(account);
}

void Ledger::pay_debts(const Timeline::Account& account) {
    for (Turn& debt : debts_) {
        Timeline::Account& own = accounts_[debt.owner];
        Cycles owed = debt.cycles;
        // What is left over belongs to the next turn's fetch, and the first causes are those.
        for (std::size_t cause = causes_; cause-- > 0;) {
            if (const Cycles unshared = account[cause] - shared_out_[cause]; unshared != 0) {
                const Cycles share = std::min(owed, unshared);
                own[cause] += share;
                shared_out_[cause] += share;
                owed -= share;
            }
        }
        debt.cycles = owed;
    }
    std::erase_if(debts_, [](const Turn& debt) { return debt.cycles == 0; });
}

/// The processor has moved cycles to another cause after they were shared out. It does not say
/// whose they were, so the latest owners of that cause give them up, and are owed others.
void Ledger::take_back(std::size_t cause, Cycles cycles) {
    const auto take_from = [&](Owner owner) {
        const Cycles taken = remove(owner, cause, cycles);
        if (taken != 0) {
            debts_.push_back({owner, taken});
        }
        return taken;
    };
    for (std::size_t age = 0; age < latest_turns_.size() && cycles != 0; ++age) {
        cycles -= take_from(earlier_turn(age).owner);
    }
    for (Owner owner = 0; cycles != 0; ++owner) {
        cycles -= take_from(owner);
    }
}

/// Undoes cycles of a turn that the run did not reach.
void Ledger::cut_turn(Turn turn) {
    end_ -= turn.cycles;
    for (Turn& debt : debts_) {
        const Cycles forgiven = debt.owner == turn.owner ? std::min(debt.cycles, turn.cycles) : 0;
        debt.cycles -= forgiven;
        turn.cycles -= forgiven;
    }
    for (std::size_t cause = 0; cause < causes_; ++cause) {
        turn.cycles -= remove(turn.owner, cause, turn.cycles);
    }
}

Cycles Ledger::remove(Owner owner, std::size_t cause, Cycles most) {
    const Cycles removed = std::min(most, accounts_[owner][cause]);
    accounts_[owner][cause] -= removed;
    shared_out_[cause] -= removed;
    return removed;
}

const Ledger::Turn& Ledger::earlier_turn(std::size_t age) const {
    return latest_turns_[(turns_ - 1 - age) % latest_turns_.size()];
}

std::vector<Timeline::Account> Ledger::closed(Owner owner, const Timeline::Account& account) const {
    Ledger ledger = *this;
    const Cycles end = total(account);
    for (std::size_t age = 0; age < latest_turns_.size() && ledger.end_ > end; ++age) {
        const Turn& turn = earlier_turn(age);
        ledger.cut_turn({turn.owner, std::min(turn.cycles, ledger.end_ - end)});
    }
    ledger.charge(owner, end, account);
    return std::move(ledger.accounts_);
}

} // namespace callsim
