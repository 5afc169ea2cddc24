#pragma once

#include "callsim/devices/register_block.hpp"
#include "callsim/sim/probe.hpp"

namespace callsim {

/// The front panel: reads give the switches, and writes go to the lamps.
class SwitchRegister : public RegisterBlock {
public:
    SwitchRegister(const sc_core::sc_module_name& name, std::uint16_t switches,
                   const Timing& timing)
        : RegisterBlock{name, 1, timing}, switches_{switches} {}

private:
    std::uint16_t read_register(unsigned /*index*/, Cycles /*now*/) override { return switches_; }
    void write_register(unsigned /*index*/, Write write, Cycles now) override {
        lamps_ = write.over(lamps_);
        lamps_probe_.set(now, lamps_);
    }

    std::uint16_t switches_;
    std::uint16_t lamps_ = 0;
    Probe lamps_probe_{"lamps", 16, "The word on the front panel's lamps"};
};

} // namespace callsim
