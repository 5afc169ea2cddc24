#pragma once

#include "callsim/cpu/samson/control_store.hpp"

namespace callsim::samson {

/// Takes instructions from the fetch unit, runs their routines, and heeds the timer between them.
class Sequencer : public sc_core::sc_module {
public:
    Sequencer(const sc_core::sc_module_name& name, Processor& cpu, Datapath& datapath);

    /// Runs in the processor's thread until the guest stops or faults.
    Stop run();

    [[nodiscard]] std::uint64_t instructions() const { return instructions_; }

private:
    void run_until_stop();
    void end_slice();

    void begin(std::string text, std::string_view routine);
    void show_step(const char* what);
    void retire(Cycles start);

    Processor& cpu_;
    Datapath& d_;
    ControlStore store_;
    std::uint64_t instructions_ = 0;

    bool is_observed_ = false;
    std::string text_;
    std::string_view routine_;
    unsigned steps_ = 0;
    Probe instruction_probe_{"instruction", Probe::text};
    Probe micro_step_probe_{"micro_step", Probe::text};
};

} // namespace callsim::samson
