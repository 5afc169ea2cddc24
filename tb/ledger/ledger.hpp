#pragma once

#include "callsim/sim/timeline.hpp"

#include <vector>

namespace callsim {

/// Splits a processor's account among owners, who take the run's cycles in turns. Once it is
/// closed, each owner's causes sum to its turns, and each cause sums over the owners to the
/// processor's.
class Ledger {
public:
    using Owner = std::uint32_t;

    explicit Ledger(std::size_t causes) : causes_{causes} {}

    /// Gives an owner the cycles from the last turn to an end. The account is the processor's now.
    void charge(Owner owner, Cycles end, const Timeline::Account& account);

    /// Each owner's causes, if the run ends with this account in the given owner's turn.
    [[nodiscard]] std::vector<Timeline::Account> closed(Owner owner,
                                                        const Timeline::Account& account) const;

    /// What all owners hold together.
    [[nodiscard]] const Timeline::Account& shared_out() const { return shared_out_; }

private:
    struct Turn {
        Owner owner = 0;
        Cycles cycles = 0;
    };

    void pay_debts(const Timeline::Account& account);
    void take_back(std::size_t cause, Cycles cycles);
    void cut_turn(Turn turn);
    Cycles remove(Owner owner, std::size_t cause, Cycles most);
    [[nodiscard]] const Turn& earlier_turn(std::size_t age) const;

    std::size_t causes_;
    std::vector<Timeline::Account> accounts_;
    Timeline::Account shared_out_{};
    /// A processor tells of an event a little before or after the cycle that it names, so a turn
    /// waits here until the account covers it.
    std::vector<Turn> debts_;
    std::array<Turn, 16> latest_turns_{};
    std::size_t turns_ = 0;
    Cycles end_ = 0;
};

} // namespace callsim
