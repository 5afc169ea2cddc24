#pragma once

#include "callsim/core/instruction_log.hpp"
#include "callsim/cpu/s360/control_store.hpp"

namespace callsim::s360 {

/// Takes each instruction from the words that were fetched, forms its addresses, runs its routine,
/// and starts the next fetch as its last step. It also does EX and interruptions.
class Sequencer : public sc_core::sc_module {
public:
    Sequencer(const sc_core::sc_module_name& name, Processor& cpu, Datapath& datapath);

    /// Runs in the processor's thread until the guest stops or faults.
    Stop run();

    [[nodiscard]] std::uint64_t instructions() const { return log_.count(); }

private:
    void run_instruction();
    void take_instruction();
    void begin_decoding(Half first);
    void refetch();
    Word take_fetched_word();
    void fetch(Word address);
    void end_instruction();
    void interrupt(const ProgramCheck& check);
    void heed_external();
    void enter_interruption(const PswPair& psws, unsigned code, const char* what,
                            const std::string& unhandled);

    /// `subject` is where the instruction lies, if EX runs it.
    void dispatch(std::optional<Word> subject);
    Word form_address(Half half, bool is_indexed, bool is_address);
    void take_third_halfword(std::optional<Word> subject);
    void execute_subject();

    void note_observers();
    void show_step(const char* what);

    Processor& cpu_;
    Datapath& d_;
    ControlStore store_;
    InstructionLog log_{cpu_};

    Word fetch_address_ = 0;
    bool is_fetched_ = false;
    Half buffer_ = 0; ///< the right half of the last word taken

    bool is_observed_ = false;
    WakeHook wake_hook_{[this] { note_observers(); }};
    Counter refetches_{"refetches"};
    Counter program_interruptions_{"program_interruptions"};
    Probe micro_step_probe_{"micro_step", Probe::text, "What this cycle's micro-step does"};
};

} // namespace callsim::s360
