#pragma once

#include "callsim/sim/tap.hpp"
#include "callsim/sim/timeline.hpp"

#include <optional>
#include <span>
#include <string>

namespace callsim {

/// Why a run ended.
struct Stop {
    enum class Reason { halt, exit, fault, mismatch, limit, interrupt };

    Reason reason = Reason::halt;
    Address pc = 0;        ///< of the instruction that was running
    std::string message{}; ///< what went wrong, for a fault or a mismatch
    std::int64_t code = 0; ///< what the guest exited with
};

/// An instruction, or the entry to an interrupt, has ended; the registers hold its results.
struct Retirement {
    Cycles start;
    Cycles end;
    Address pc;
    std::string_view text;
};

/// The same moment, without the text that makes it costly to tell.
struct Execution {
    Cycles start;
    Cycles end;
    Address pc;
    Address next;         ///< the instruction that follows, unless an interrupt comes first
    bool is_last = false; ///< it is known to have ended the run
};

/// A micro-step has acted.
struct MicroEvent {
    Cycles cycle;
    std::string_view label;    ///< its place in the micro-program
    std::string_view transfer; ///< what it does
    std::string_view values;   ///< what it did
};

/// Control has passed between procedures.
struct ControlEvent {
    enum class Kind {
        call,
        ret,
        unwind,         ///< a jump out of procedures
        swap,           ///< a coroutine trades places with its partner on one stack
        context_switch, ///< another stack takes over
    };

    Kind kind;
    Cycles cycle;
    Address target;
    /// How deep the stack is afterwards, in any unit that grows with each call; the frames that
    /// were made above it are gone. For a context switch, what identifies the new stack.
    std::uint64_t level;
    /// For a call, the registers that the callee declares it needs, where the machine has that.
    unsigned need = 0;
    /// For a context switch: the stack starts afresh, whatever ran there before.
    bool is_new = false;
    /// For a call: it was made by a jump, and the callee takes the place of the frame at its level.
    bool is_tail = false;
};

/// What every processor offers. It runs in its own thread, and can be examined whenever the kernel
/// is paused.
class Processor : public sc_core::sc_module, public Timed {
public:
    Tap<Retirement> retired{"retired"};
    Tap<Execution> executed{"executed"};
    Tap<MicroEvent> micro_steps{"micro_steps"};
    Tap<ControlEvent> control{"control"};

    [[nodiscard]] virtual std::span<const std::string_view> register_names() const = 0;
    [[nodiscard]] virtual std::uint64_t read_register(std::size_t index) const = 0;
    virtual void write_register(std::size_t index, std::uint64_t value) = 0;

    /// Sets where execution begins.
    virtual void start_at(Address entry) = 0;

    /// The address of the instruction that is running.
    [[nodiscard]] virtual Address current_instruction() const = 0;
    [[nodiscard]] virtual std::string disassemble(Address address) = 0;
    [[nodiscard]] virtual std::uint64_t instructions() const = 0;

    /// The registers that the running procedure has written, a bit each, since the last call of
    /// this function. Most processors keep that up only while someone listens to `retired`.
    virtual std::uint64_t take_written_registers() { return 0; }
    [[nodiscard]] virtual bool always_notes_written_registers() const { return false; }

    /// Says that the call just announced passes to another coroutine. A machine without a stack
    /// needs this to tell the returns that follow.
    virtual void note_transfer(std::uint64_t /*from*/, std::uint64_t /*to*/) {}

    /// Indexed like the account.
    [[nodiscard]] virtual std::span<const std::string_view> cause_names() const = 0;

    /// True once the run's last cycle has passed, while the processor is still finding that out.
    [[nodiscard]] virtual bool is_stopping() const { return false; }

    /// Set once the guest has ended the run.
    [[nodiscard]] const std::optional<Stop>& stop() const { return stop_; }
    /// Notified in the cycle in which that happens. The rest of the simulation goes on.
    [[nodiscard]] const sc_core::sc_event& stopped_event() const { return stopped_; }
    /// Makes sc_start() return as soon as this processor stops.
    void pause_kernel_on_stop(bool pauses = true) { pauses_kernel_ = pauses; }

    [[nodiscard]] const Timebase& timebase() const { return timeline_.clock().timebase(); }
    [[nodiscard]] Cycles cycles() const { return total(account()); }
    [[nodiscard]] Timeline::Account account() const;

protected:
    Processor(const sc_core::sc_module_name& name, const RunAhead::Config& clock);

    [[nodiscard]] Timeline& timeline() { return timeline_; }

    /// Ends the run with the cycles of the given account.
    void end_run(Stop stop, const Timeline::Account& account);
    void forget_stop() { stop_.reset(); }

private:
    [[nodiscard]] const Timebase& cycle_length() const override { return timebase(); }

    Timeline timeline_;
    std::optional<Stop> stop_;
    Timeline::Account final_account_{};
    sc_core::sc_event stopped_{"stopped"};
    bool pauses_kernel_ = false;
};

} // namespace callsim
