#pragma once

#include "callsim/bus/interrupt.hpp"
#include "callsim/cpu/pdp11/isa/instructions.hpp"
#include "callsim/sim/counter.hpp"

namespace callsim::pdp11 {

/// Chooses among the VM1's interrupt inputs. Lines on one input form a chain, in which the first
/// connected wins.
class InterruptLogic : public sc_core::sc_module {
public:
    /// From the highest priority down. Bit 7 of the PSW masks all but the first.
    enum class Input { power_fail, irq2, irq3, vectored };

    struct Source {
        InterruptLine* line;
        Input input;
        Word vector;
        Cycles waits; ///< that a vectored device adds to the acknowledge
    };

    InterruptLogic(const sc_core::sc_module_name& name, const Timebase& timebase)
        : sc_module{name}, requests_{timebase} {}

    /// Connects a line to one of the inputs whose vector the processor knows.
    void connect(InterruptLine& line, Input input);
    void connect_vectored(InterruptLine& line, Word vector, Cycles waits);

    [[nodiscard]] bool any_raised() const { return requests_.raised != 0; }
    [[nodiscard]] const sc_core::sc_event& wake_up() const { return requests_.wake_up; }

    /// The request that the processor would take, if any.
    [[nodiscard]] const Source* choose(Word psw) const;
    /// The vectored request that would answer an acknowledge, if any.
    [[nodiscard]] const Source* first_in_chain() const {
        return first_of(Input::vectored, Input::vectored);
    }

    void take(const Source& source, Cycles now);

private:
    void add(const Source& source);
    [[nodiscard]] const Source* first_of(Input highest, Input lowest) const;

    InterruptRequests requests_;
    std::vector<Source> sources_; ///< by priority, which is also each line's bit
    Counter taken_{"taken"};
};

} // namespace callsim::pdp11
