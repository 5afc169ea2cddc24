#pragma once

#include "callsim/core/text_cache.hpp"
#include "callsim/cpu/pdp11/alu.hpp"
#include "callsim/cpu/pdp11/bus_interface.hpp"
#include "callsim/cpu/pdp11/decoder.hpp"
#include "callsim/cpu/pdp11/interrupt_logic.hpp"
#include "callsim/cpu/pdp11/register_file.hpp"
#include "callsim/cpu/pdp11/sequencer_display.hpp"
#include "callsim/sim/processor.hpp"
#include "callsim/sim/reset_state.hpp"

namespace callsim::microcode {
struct Source;
} // namespace callsim::microcode

namespace callsim::pdp11 {

class UserMicrocode;
struct UserRoutine;

/// Runs the micro-program, a step at a time, against the other units.
class Sequencer : public sc_core::sc_module {
public:
    struct Units {
        Processor& cpu;
        Timeline& timeline;
        RegisterFile& registers;
        Alu& alu;
        BusInterface& bus;
        InterruptLogic& interrupts;
    };

    /// The INIT line has been asserted.
    Tap<Cycles> bus_reset{"bus_reset"};

    Sequencer(const sc_core::sc_module_name& name, const Units& units, bool halt_ends_run);

    /// Call before the run to have a user's routines in the control store. Throws
    /// microcode::Error.
    void load_microcode(const microcode::Source& source);

    /// The instruction that starts with these words, a user's too.
    [[nodiscard]] std::string disassemble(Word address, const std::array<Word, 3>& words) const;

    /// Runs from the address in PC until the guest halts or faults.
    Stop run();

    [[nodiscard]] Word instruction_address() const { return address_; }
    [[nodiscard]] std::uint64_t instructions() const { return display_.log.count(); }
    [[nodiscard]] bool is_stopping() const;
    std::uint64_t take_written_registers() { return display_.take_written_registers(); }

    /// The account at the start of the fetch that is under way, if that word is HALT.
    [[nodiscard]] const std::optional<Timeline::Account>& halt_account() const {
        return halt_account_;
    }

private:
    /// Abandons the routine when a step waits on a bus cycle that gets no reply.
    struct BusTimeout {};

    /// The boundary between this instruction and the next.
    struct Boundary {
        Cycles start = 0; ///< of the next fetch
        Cycles ready = 0; ///< when the next first step begins
        Word address = 0;
    };

    // Instructions.
    void first_fetch();
    void run_until_halt();
    void begin_instruction();
    void run_plan(const Plan& plan);
    void finish_flow(bool was_traced);
    void sample_requests();
    void enter(const Plan& plan, Word vector);
    void take_interrupt(const InterruptLogic::Source& source);
    bool recover_from_timeout();
    [[nodiscard]] std::string_view entry_name() const;
    [[nodiscard]] std::string trap_reason() const;
    [[nodiscard]] Stop halt_or_fault() const;

    // Steps.
    template <std::size_t Number>
    static void run_routine(Sequencer& sequencer);
    void note_observers();
    void run_routine_observed(unsigned number);
    void run_user_routine(const UserRoutine& routine);
    void run_step_observed(const micro::Step& step, Cause cause);
    template <bool Observed>
    void execute(const micro::Step& step, Cause cause);
    template <bool Observed>
    Word act(const micro::Step& step);
    void complete(const micro::Step& step, Word bus_value, Cause cause);
    void note_halt();
    void launch(Cause cause);
    void expect_opcode(Cycles after_fetch);
    void await(Cycles cycle, Cause cause);
    void acknowledge();
    void poll(Cycles begun);
    void drive_init(bool asserted);
    [[nodiscard]] unsigned register_of(micro::Operand operand) const;
    [[nodiscard]] Word value_of(micro::Operand operand, const micro::Step& step) const;
    [[nodiscard]] Traffic traffic_of(const micro::Step& step) const;

    Processor& cpu_;
    Timeline& timeline_;
    RegisterFile& registers_;
    Alu& alu_;
    BusInterface& bus_;
    InterruptLogic& interrupts_;

    std::shared_ptr<const UserMicrocode> user_;
    const Plan* plan_ = nullptr;
    const Plan* entry_ = nullptr; ///< runs in place of the opcode that is being fetched
    Word entry_vector_ = 0;
    Word opcode_ = 0;
    Word address_ = 0;
    Word tested_ = 0; ///< the result of the step that is testing it
    Boundary next_;
    /// Straight after a sign extension, this instruction's branch logic sees C as clear.
    std::uint64_t carry_hidden_for_ = never;
    bool halt_ends_run_;
    bool is_observed_ = false;
    bool is_plain_ = true; ///< nobody observes it, and it has no user's routines
    std::optional<Timeline::Account> halt_account_;
    std::string failure_; ///< what led to the latest timeout trap
    ResetState state_{plan_, entry_, opcode_, address_, next_, carry_hidden_for_, halt_account_};

    Counter traps_{"traps"};
    Probe init_probe_{"init", 1, "INIT: RESET clears the devices"};
    SequencerDisplay display_;
    mutable TextCache texts_;
    WakeHook wake_hook_{[this] { note_observers(); }};
};

} // namespace callsim::pdp11
