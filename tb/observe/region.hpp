#pragma once

#include "callsim/observe/call_costs.hpp"
#include "callsim/observe/call_stack.hpp"
#include "callsim/sim/counter.hpp"

namespace callsim {

/// The counts that grow as a run goes on.
struct Readings {
    std::uint64_t instructions = 0;
    std::vector<std::uint64_t> counters{};
    CallCosts::Totals costs{};
    CallCosts::Split split{};

    static Readings now(const Processor& cpu, const std::vector<Counter*>& counters,
                        const std::optional<CallCosts>& costs);
};

/// What the statistics and the profile say of a run, or of a part of it.
struct RunFigures {
    Readings readings;
    Timeline::Account account{};
    std::vector<Procedure> procedures{};
    std::vector<Timeline::Account> accounts{}; ///< of each procedure, if they were kept
};

/// The region of interest: the times in which one procedure has a frame on the running stack.
class Region {
public:
    /// The costs may begin to be measured later, but before the run.
    Region(Board& board, CallStack& calls, Address procedure,
           const std::optional<CallCosts>& costs);

    [[nodiscard]] Address procedure() const { return span_.procedure(); }
    [[nodiscard]] std::uint64_t entries() const { return entries_; }
    /// Peaks and the size of the code are those of the whole run.
    [[nodiscard]] RunFigures figures() const;

private:
    struct Share {
        std::uint64_t calls = 0;
        Timeline::Account own{};
        Cycles total = 0;
        unsigned frames = 0;
        Cycles since = 0; ///< when the outermost of them was made
        bool has_run = false;
    };

    Region(const Region&) = default;

    void follow(const CallStack::Change& change);
    void charge();
    void leave(CallStack::Index procedure);

    const Processor& cpu_;
    const CallStack& calls_;
    std::vector<Counter*> counters_;
    const std::optional<CallCosts>& costs_;
    ProcedureSpan span_;

    std::uint64_t entries_ = 0;
    std::vector<CallStack::Index> open_; ///< the frames from the procedure's outermost on
    std::vector<Share> shares_;          ///< by procedure
    Timeline::Account charged_{};
    Readings at_entry_;
    Readings sums_;
};

} // namespace callsim
