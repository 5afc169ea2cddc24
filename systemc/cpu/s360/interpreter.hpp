#pragma once

#include "callsim/cpu/s360/datapath.hpp"
#include "callsim/cpu/s360/micro_program.hpp"

namespace callsim::s360 {

struct Moved;

/// Runs routines from the tables, an order at a time, and shows each cycle in the waves and the
/// trace. It is a member of the sequencer's module.
class Interpreter : public WaitObserver {
public:
    /// Null for the machine's own.
    const MicroProgram* program = nullptr;

    Interpreter(Processor& cpu, Datapath& datapath) : cpu_{cpu}, d_{datapath} {}

    /// Returns where the micro-program goes on.
    Link run_routine(Link link);

    void wait_begins(std::string_view what, bool takes_time) override;
    /// Shows a step of the supervisor, which has no microwords.
    void service_step(std::string_view what);

private:
    /// Returns the link of the branch that it takes, if any.
    std::optional<Link> run_step(const MicroProgram::Step& step);
    bool steers(const micro::Action& action);
    void show_transfer(const micro::Action& action, const Moved& moved);
    void show_cycle(std::string_view place, std::string_view what);
    void end_wait();

    Processor& cpu_;
    Datapath& d_;

    // Of the cycle under way.
    std::string_view operation_;
    std::string values_;
    std::array<Word, 2> adder_inputs_{};
    std::array<Word, 2> mover_inputs_{};

    std::string_view wait_; ///< empty if there is none
    Cycles waits_from_ = 0;
    ResetState state_{adder_inputs_, mover_inputs_, wait_};

    Probe micro_address_probe_{"micro_address", 10, "The address of the latest microword"};
    Probe micro_step_probe_{"micro_step", Probe::text,
                            "What this cycle's microword does, or what it waits for"};
};

} // namespace callsim::s360
