#pragma once

#include "callsim/bus/target.hpp"
#include "callsim/devices/terminal.hpp"
#include "callsim/sim/counter.hpp"
#include "callsim/sim/probe.hpp"

namespace callsim {

/// A console of one 32-bit little-endian register, which is always ready. A write prints its first
/// byte. A read takes a key, or gives -1 at the end of input and -2 while none has been typed.
class CharacterPort : public Target {
public:
    CharacterPort(const sc_core::sc_module_name& name, Terminal& terminal, const Timing& timing)
        : Target{name, sizeof(std::int32_t), timing}, terminal_{terminal} {}

private:
    void read(Address offset, std::span<unsigned char> bytes, Cycles now) override;
    bool write(Address offset, std::span<const unsigned char> bytes, Cycles now) override;

    Terminal& terminal_;
    Counter characters_in_{"characters_in"};
    Counter characters_out_{"characters_out"};
    Probe in_probe_{"in", 8, "The latest character from the keyboard"};
    Probe out_probe_{"out", 8, "The latest character printed"};
};

} // namespace callsim
