#pragma once

#include "callsim/core/instruction_log.hpp"
#include "callsim/core/text_cache.hpp"
#include "callsim/cpu/samson/control_store.hpp"

namespace callsim::microcode {
struct Source;
} // namespace callsim::microcode

namespace callsim::samson {

namespace micro {
class Interpreter;
struct Program;
} // namespace micro

/// Takes instructions from the fetch unit, runs their routines, and heeds the timer and the
/// interrupt lines between them.
class Sequencer : public sc_core::sc_module {
public:
    Sequencer(const sc_core::sc_module_name& name, Processor& cpu, Datapath& datapath);

    /// Call before the run to have a user's routines in the control store. Throws
    /// microcode::Error.
    void load_microcode(const microcode::Source& source);

    /// The instruction that has this first byte and these eight after it, a user's too.
    [[nodiscard]] std::string disassemble(std::uint8_t first, std::uint64_t rest) const;

    /// Runs in the processor's thread until the guest stops or faults.
    Stop run();

    [[nodiscard]] std::uint64_t instructions() const { return log_.count(); }

private:
    void run_until_stop();
    void end_slice();
    void run_event(std::string_view text, std::size_t routine);

    void note_observers();
    void show_instruction(std::uint8_t opcode);
    void show_step(const char* what);
    void retire(Cycles start);

    Processor& cpu_;
    Datapath& d_;
    std::shared_ptr<const micro::Program> program_;
    std::shared_ptr<micro::Interpreter> interpreter_;
    std::array<Routine, 256> code_{}; ///< by opcode; null where the interpreter has to run
    InstructionLog log_{cpu_};
    TextCache texts_;

    bool is_observed_ = false;
    WakeHook wake_hook_{[this] { note_observers(); }};
    std::string_view step_label_;
    std::string_view step_text_;
    Probe micro_step_probe_{"micro_step", Probe::text, "What this cycle's micro-step does"};
};

} // namespace callsim::samson
