#pragma once

#include "callsim/devices/register_block.hpp"

namespace callsim {

/// The eight registers at 177700, which a K1801VM1 answers itself, so without wait states. Three
/// are its interval timer, which on the VM1A cannot interrupt. The last two are the board's to
/// fill; here they read back what was written.
class Vm1Registers : public RegisterBlock {
public:
    Vm1Registers(const sc_core::sc_module_name& name, const Timebase& timebase)
        : RegisterBlock{name, 8, {timebase}} {}

    void initialise(Cycles now) override;

private:
    std::uint16_t read_register(unsigned index, Cycles now) override;
    void write_register(unsigned index, Write write, Cycles now) override;
    void run_timer_until(Cycles now);

    std::uint16_t reload_ = 0;
    std::uint16_t count_ = 0;
    std::uint16_t control_ = 0;
    Cycles counted_until_ = 0;
    std::uint16_t port_ = 0;
    std::uint16_t system_ = 0;
};

} // namespace callsim
