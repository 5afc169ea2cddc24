#pragma once

#include "callsim/core/instruction_log.hpp"
#include "callsim/cpu/samson/control_store.hpp"

namespace callsim::samson {

/// Takes instructions from the fetch unit, runs their routines, and heeds the timer and the
/// interrupt lines between them.
class Sequencer : public sc_core::sc_module {
public:
    Sequencer(const sc_core::sc_module_name& name, Processor& cpu, Datapath& datapath);

    /// Runs in the processor's thread until the guest stops or faults.
    Stop run();

    [[nodiscard]] std::uint64_t instructions() const { return log_.count(); }

private:
    void run_until_stop();
    void end_slice();
    void take_interrupt();

    void begin(std::string_view text, std::string_view routine);
    void show_step(const char* what);
    void retire(Cycles start);

    Processor& cpu_;
    Datapath& d_;
    ControlStore store_;
    InstructionLog log_{cpu_};

    bool is_observed_ = false;
    std::string_view routine_;
    Probe micro_step_probe_{"micro_step", Probe::text};
};

} // namespace callsim::samson
