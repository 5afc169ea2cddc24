#pragma once

#include "callsim/cpu/x86/control_store.hpp"

namespace callsim::x86 {

/// The fourth stage (EX): it takes each instruction from the address stage and runs its routine.
/// Results are bypassed to the next instruction, so write-back needs no stage of its own.
class Sequencer : public sc_core::sc_module {
public:
    Sequencer(const sc_core::sc_module_name& name, Processor& cpu, Datapath& datapath);

    /// Until the guest stops.
    Stop run();

    [[nodiscard]] std::uint64_t instructions() const { return instructions_; }
    [[nodiscard]] Address current_instruction() const {
        return is_executing_ ? d_.instruction.address : d_.registers.ip;
    }
    RegisterSet take_written_registers() { return std::exchange(written_, 0); }

private:
    void issue();
    void execute();
    void follow_stack_pointer(Word before);
    void show_clock(Cause cause, const char* what);

    Processor& cpu_;
    Datapath& d_;
    ControlStore store_;
    std::uint64_t instructions_ = 0;
    bool is_executing_ = false;

    bool is_observed_ = false;
    std::string text_;
    RegisterSet written_ = 0;
    Probe instruction_probe_{"instruction", Probe::text};
    Probe pc_probe_{"pc", 64};
    Probe step_probe_{"step", Probe::text};
    Probe cause_probe_{"cause", Probe::text};
};

} // namespace callsim::x86
