#pragma once

#include "callsim/run/simulation.hpp"

#include <map>
#include <set>

namespace callsim::debug {

/// A run that stops between instructions or cycles. Its cycles are those of any other run.
class Session {
public:
    /// Asked after each instruction.
    using Goal = std::function<bool()>;

    struct Watch {
        unsigned bytes;
        std::vector<unsigned char> seen{};
    };
    struct Pause {
        enum class Reason { arrived, breakpoint, watchpoint, interrupted, ended };

        Reason reason = Reason::arrived;
        Address watched = 0;
        std::vector<unsigned char> before{}; ///< what was there
    };

    std::set<Address> breakpoints;
    std::map<Address, Watch> watches; ///< each stops the run when its bytes change

    /// The program must have sim.run_ahead off. `should_stop` is asked every so often.
    Session(Simulation& simulation, Cycles max_cycles, std::function<bool()> should_stop);

    Pause run_until(Goal goal);
    Pause run_cycles(Cycles count);

    [[nodiscard]] Simulation& simulation() const { return simulation_; }
    /// The instruction that is next or, after run_cycles, under way.
    [[nodiscard]] Address pc() const { return pc_; }
    void move_pc(Address address) { pc_ = address; }
    /// Set once the run is over.
    [[nodiscard]] const std::optional<Stop>& ending() const { return ending_; }

    /// Shorter if memory ends.
    [[nodiscard]] std::vector<unsigned char> read(Address address, std::size_t bytes) const;

private:
    Pause run(Goal goal, Cycles limit);
    void check(const Execution& done);

    Simulation& simulation_;
    Cycles max_cycles_;
    std::function<bool()> should_stop_;
    Address pc_;
    Goal goal_;
    bool has_called_breakpoint_ = false;
    std::optional<Pause> pause_;
    std::optional<Stop> ending_;
};

} // namespace callsim::debug
