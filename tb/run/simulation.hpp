#pragma once

#include "callsim/boards/board.hpp"
#include "callsim/devices/terminal.hpp"
#include "callsim/observe/call_costs.hpp"
#include "callsim/observe/cause_profile.hpp"
#include "callsim/run/program.hpp"
#include "callsim/sim/kernel.hpp"

namespace callsim {

class Region;

/// A program on its board. The first one is in the process's own kernel, with any modules that
/// were built before it. A later one gets a fresh Kernel, and only the latest may run.
class Simulation {
public:
    /// Called every so often with the kernel paused; false stops the run as interrupted.
    using Heartbeat = std::function<bool(Cycles)>;

    /// The program and the terminal must outlive it. Throws InputError if the image does not fit.
    Simulation(const Program& program, Terminal& terminal);

    /// Runs until the guest ends the run or a cycle is reached. Another call resumes.
    Stop run(Cycles limit = never, const Heartbeat& heartbeat = {});

    /// Call before the run to have each procedure's causes kept, at a small cost in speed.
    void profile_causes();
    [[nodiscard]] const std::optional<CauseProfile>& causes() const { return causes_; }

    /// Call before the run to have the parts of its calls measured, at a large cost in speed.
    void measure_calls();
    /// Whether that would tell their phases, from a compiler's notes or from the code itself.
    [[nodiscard]] bool can_tell_phases() const;
    [[nodiscard]] const std::optional<CallCosts>& call_costs() const { return call_costs_; }

    /// Null unless the setting stats.region names a procedure.
    [[nodiscard]] const Region* region() const { return region_.get(); }

    [[nodiscard]] const Program& program() const { return program_; }
    [[nodiscard]] Board& board() const { return *board_; }
    [[nodiscard]] Processor& processor() const { return board_->processor(); }
    [[nodiscard]] CallStack& calls() { return calls_; }
    [[nodiscard]] const CallStack& calls() const { return calls_; }
    [[nodiscard]] double host_seconds() const { return host_seconds_; }

private:
    void load_image();
    void follow_calls();
    Stop run_slices(Cycles limit, const Heartbeat& heartbeat);

    const Program& program_;
    KernelClaim kernel_;
    std::unique_ptr<Board> board_;
    CallStack calls_;
    std::optional<CauseProfile> causes_;
    std::optional<CallCosts> call_costs_;
    std::shared_ptr<Region> region_;
    double host_seconds_ = 0;
};

} // namespace callsim
