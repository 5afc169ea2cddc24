#pragma once

#include "callsim/bus/initiator.hpp"

namespace callsim {

/// A master that steals cycles: at each multiple of its period it moves the next few bytes of a
/// range, round and round, as a video controller reads its screen. It skips the turns that it is
/// too late for, and always leaves the bus free for a cycle, so it cannot starve the processor.
class Dma : public sc_core::sc_module {
public:
    struct Config {
        Cycles period;
        unsigned bytes;
        Range range;
        bool writes = false; ///< every byte is the low byte of the transfer's number, from 1
    };

    Dma(const sc_core::sc_module_name& name, const RunAhead::Config& clock, const Config& config);

    [[nodiscard]] tlm::tlm_initiator_socket<>& socket() { return port_.socket; }

private:
    SC_HAS_PROCESS(Dma);

    void run();

    Config config_;
    RunAhead clock_;
    Initiator port_;
};

} // namespace callsim
