#pragma once

#include "callsim/core/instruction_log.hpp"
#include "callsim/cpu/x86/control_store.hpp"

namespace callsim::x86 {

/// The fourth stage (EX): it takes each instruction from the address stage and runs its routine.
/// Results are bypassed to the next instruction, so write-back needs no stage of its own.
class Sequencer : public sc_core::sc_module {
public:
    Sequencer(const sc_core::sc_module_name& name, Processor& cpu, Datapath& datapath);

    /// Until the guest stops.
    Stop run();

    [[nodiscard]] std::uint64_t instructions() const { return log_.count(); }
    [[nodiscard]] Address current_instruction() const {
        return is_executing_ ? d_.instruction.address : d_.registers.ip;
    }
    RegisterSet take_written_registers() {
        return static_cast<RegisterSet>(std::exchange(written_, 0) & ~(1U << sp));
    }

private:
    const Decoded& issue(Datapath& d);
    void execute(Datapath& d, const Decoded& decoded);
    void run_general_routine();
    void follow_stack_pointer(Word before);
    void note_observers();
    void show_clock(Cause cause, const char* what);

    Processor& cpu_;
    Datapath& d_;
    ControlStore store_;
    InstructionLog log_{cpu_};
    bool is_executing_ = false;

    bool is_observed_ = false;
    WakeHook wake_hook_{[this] { note_observers(); }};
    RegisterSet written_ = 0;
    ResetState state_{is_executing_, written_};
    Probe pc_probe_{"pc", 64, "The address of the instruction that runs"};
    Probe step_probe_{"step", Probe::text, "What the execute stage does in this cycle"};
    Probe cause_probe_{"cause", Probe::text, "What this cycle is charged to"};
};

} // namespace callsim::x86
