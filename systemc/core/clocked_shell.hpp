#pragma once

#include "callsim/core/core.hpp"

#include <deque>

namespace callsim {

/// Gives any processor the pins of an ordinary clocked module. The processor then takes a cycle for
/// each rising edge, and takes the same cycles as it does alone. Its sockets stay its own.
///
/// Every input is sampled at the rising edge, and every output changes just after it.
class ClockedShell : public sc_core::sc_module {
public:
    /// An interrupt pin: the processor's input that it drives and, if that takes one, its vector.
    struct Pin {
        std::string input;
        Address vector = 0;
    };

    /// Its period is that of the processor's Timebase. It may pause only in reset or after a stop.
    sc_core::sc_in<bool> clock{"clock"};
    /// Active high; see Core::set_reset.
    sc_core::sc_in<bool> reset{"reset"};
    /// Active high, one for each pin that the constructor was given.
    sc_core::sc_vector<sc_core::sc_in<bool>> interrupts;

    // The outputs are signals, so that they need not be bound.
    sc_core::sc_signal<bool> stopped{"stopped"};
    /// High for a cycle when the processor has taken that pin's request.
    sc_core::sc_vector<sc_core::sc_signal<bool>> acknowledged;

    /// Throws SettingError for a pin that the processor does not have.
    ClockedShell(const sc_core::sc_module_name& name, Processor& processor,
                 const std::vector<Pin>& pins = {});

private:
    SC_HAS_PROCESS(ClockedShell);

    struct Request {
        explicit Request(const std::string& name) : line{name.c_str()} {}

        InterruptLine line;
        bool is_level = false;
        bool was_high = false;
        bool was_raised = false;
    };

    void on_edge();
    void check_period() const;
    void sample(std::size_t pin, Cycles now);

    Core& core_;
    std::deque<Request> requests_;
    bool is_running_ = false;
    sc_core::sc_time last_edge_;
    sc_core::sc_event sampled_{"sampled"};
};

} // namespace callsim
