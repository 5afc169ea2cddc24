#pragma once

#include "callsim/bus/interrupt.hpp"
#include "callsim/sim/processor.hpp"
#include "callsim/sim/reset_state.hpp"

namespace callsim {

/// One of a processor's interrupt pins.
struct InterruptInput {
    std::string_view name;
    bool is_level = false; ///< it asks for as long as it is high; if not, a rising edge is latched
    /// A device on it gives a vector, a multiple of the step up to the largest. 0 is none.
    Address largest_vector = 0;
    Address vector_step = 1;
    bool takes_many = false; ///< several lines may be connected, and the first wins
};

/// What every processor does the same way: its thread, its stop, its reset and its interrupt pins.
///
/// A subclass writes execute(), and gives each of its units a ResetState.
class Core : public Processor {
public:
    /// Call from any process, or while the kernel is paused. A reset lets a transfer that has begun
    /// end, and then puts every register back to what it held when the processor first started.
    /// Cycles, instructions and counters start again from 0; memory is left as it is.
    void set_reset(bool is_asserted);

    [[nodiscard]] virtual std::span<const InterruptInput> interrupt_inputs() const { return {}; }

    /// Connects a device's line before the simulation starts. Throws SettingError for an input or a
    /// vector that the machine does not have.
    const InterruptInput& connect_interrupt(InterruptLine& line, std::string_view input,
                                            Address vector = 0);

    /// Makes each cycle wait for an edge, which comes `lag` after the cycle's start.
    void follow(const sc_core::sc_event& edge, const sc_core::sc_time& lag) {
        timeline().clock().follow(edge, lag);
    }

protected:
    Core(const sc_core::sc_module_name& name, const RunAhead::Config& clock);

    /// Runs instructions from the present cycle until the guest stops.
    virtual Stop execute() = 0;
    /// What the thread does after each reset. A test bench may put its own in its place.
    virtual void run();
    /// The cycles of a run that has just stopped, if they are not all those that have passed.
    [[nodiscard]] virtual Timeline::Account closing_account() {
        return timeline().account_at(timeline().now());
    }
    /// For what a ResetState cannot do.
    virtual void on_reset(Cycles /*now*/) {}
    /// The input is an index into interrupt_inputs().
    virtual void wire(InterruptLine& /*line*/, std::size_t /*input*/, Address /*vector*/) {}

    /// Whether the simulation has no other processor.
    [[nodiscard]] static bool is_alone();

private:
    SC_HAS_PROCESS(Core);

    void live();
    void run_until_reset();
    void release_bus();
    void restore();

    bool is_in_reset_ = false;
    sc_core::sc_event reset_asserted_{"reset_asserted"};
    sc_core::sc_event reset_released_{"reset_released"};
    std::vector<const InterruptInput*> wired_;
};

} // namespace callsim
