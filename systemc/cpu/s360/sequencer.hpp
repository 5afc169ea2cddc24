#pragma once

#include "callsim/core/instruction_log.hpp"
#include "callsim/cpu/s360/control_store.hpp"
#include "callsim/cpu/s360/plan.hpp"

namespace callsim::s360 {

class Interpreter;
struct MicroProgram;

/// Chooses the routines of the micro-program: those that take an instruction from the words that
/// were fetched, those of its opcode, those of an interruption, and last the next fetch.
class Sequencer : public sc_core::sc_module {
public:
    Sequencer(const sc_core::sc_module_name& name, Processor& cpu, Datapath& datapath);
    ~Sequencer() override;

    /// Runs in the processor's thread until the guest stops or faults.
    Stop run();
    /// From the next run on, follows a changed copy of the micro-program, which must outlive it.
    void follow(const MicroProgram& program);

    [[nodiscard]] std::uint64_t instructions() const { return log_.count(); }

private:
    template <Entry First>
    Exit run_from();
    Exit interpret(Entry first);

    void run_instruction();
    Exit take_instruction();
    void end_instruction(Exit exit);
    void interrupt(const ProgramCheck& check);
    void heed_external();
    void enter_interruption(const PswPair& psws, unsigned code, const std::string& unhandled);
    void note_observers();

    Processor& cpu_;
    Datapath& d_;
    InstructionLog log_{cpu_};
    std::unique_ptr<Interpreter> interpreter_;
    bool is_observed_ = false;
    bool is_interpreted_ = false;

    WakeHook wake_hook_{[this] { note_observers(); }};
    Counter refetches_{"refetches"};
    Counter program_interruptions_{"program_interruptions"};
};

} // namespace callsim::s360
