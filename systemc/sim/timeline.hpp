#pragma once

#include "callsim/sim/run_ahead.hpp"

#include <algorithm>
#include <array>

namespace callsim {

/// A processor's local time, in which every cycle is charged to one cause. A cause is a value of
/// the processor's own enumeration.
class Timeline {
public:
    static constexpr std::size_t max_causes = 24;

    /// Cycles by cause; they sum to the cycles that have passed.
    using Account = std::array<Cycles, max_causes>;

    explicit Timeline(const RunAhead::Config& config) : clock_{config} {}

    [[nodiscard]] Cycles now() const { return clock_.now(); }
    [[nodiscard]] RunAhead& clock() { return clock_; }
    [[nodiscard]] const RunAhead& clock() const { return clock_; }

    /// Lets time pass until a cycle. A target that blocks may have taken local time past it.
    template <typename Cause>
    [[gnu::always_inline]] void spend_until(Cycles cycle, Cause cause) {
        cycle = std::max(cycle, now());
        const Cycles spent = cycle - now();
        if (clock_.would_yield(cycle)) [[unlikely]] {
            blocked_on_ = static_cast<std::size_t>(cause);
        }
        clock_.advance_to(cycle);
        account_[static_cast<std::size_t>(cause)] += spent;
    }

    template <typename Cause>
    [[gnu::always_inline]] void spend(Cycles cycles, Cause cause) {
        const Cycles until = now() + cycles;
        if (clock_.would_yield(until)) [[unlikely]] {
            return spend_yielding(until, static_cast<std::size_t>(cause));
        }
        clock_.advance_to(until);
        account_[static_cast<std::size_t>(cause)] += cycles;
    }

    /// Charges the time that passes inside an action that may sleep or wait.
    template <typename Cause, typename Action>
    [[gnu::always_inline]] void spend_on(Cause cause, const Action& action) {
        const Cycles before = now();
        blocked_on_ = static_cast<std::size_t>(cause);
        action();
        account_[static_cast<std::size_t>(cause)] += now() - before;
    }

    /// The two halves of that, for an action in which time seldom passes.
    void block_on(std::size_t cause) { blocked_on_ = cause; }
    void charge(Cycles passed, std::size_t cause) { account_[cause] += passed; }

    /// Sleeps until an event, and charges the time.
    template <typename Cause>
    void sleep_until(const sc_core::sc_event& event, Cause cause) {
        spend_on(cause, [&] { clock_.sleep_until(event); });
    }

    /// Moves cycles that have been charged to another cause.
    template <typename Cause>
    void recharge(Cycles cycles, Cause from, Cause to) {
        account_[static_cast<std::size_t>(from)] -= cycles;
        account_[static_cast<std::size_t>(to)] += cycles;
    }

    /// The account up to a cycle that the kernel or the processor has reached. Cycles not yet
    /// charged go to whatever the processor is blocked on, so a run can stop anywhere.
    [[nodiscard]] Account account_at(Cycles cycle) const;

    /// Empties the account, which then counts from a cycle on.
    void open_account(Cycles first) {
        account_ = {};
        blocked_on_ = 0;
        first_ = first;
    }

private:
    void spend_yielding(Cycles until, std::size_t cause);

    RunAhead clock_;
    Account account_{};
    std::size_t blocked_on_ = 0;
    Cycles first_ = 0;
};

/// The cycles that an account covers.
Cycles total(const Timeline::Account& account);

} // namespace callsim
