#pragma once

#include "callsim/bus/interrupt.hpp"
#include "callsim/devices/register_block.hpp"

namespace callsim {

/// DEC's KW11-L line clock. Each tick sets bit 7 of its register, which the guest clears, and
/// interrupts if the guest has set bit 6. Until then it makes no events.
class LineClock : public RegisterBlock {
public:
    InterruptLine request{"request"};

    /// It ticks at every multiple of the period.
    LineClock(const sc_core::sc_module_name& name, Cycles period, const Timing& timing);

    void initialise(Cycles now) override;

private:
    SC_HAS_PROCESS(LineClock);

    std::uint16_t read_register(unsigned index, Cycles now) override;
    void write_register(unsigned index, Write write, Cycles now) override;
    void enable(bool enabled, Cycles now);
    void tick();
    [[nodiscard]] Cycles tick_after(Cycles cycle) const { return (cycle / period_ + 1) * period_; }

    Cycles period_;
    Cycles ticked_from_ = 0; ///< bit 7 reads as set from this cycle on
    bool enabled_ = false;
    sc_core::sc_event tick_due_{"tick_due"};
};

} // namespace callsim
