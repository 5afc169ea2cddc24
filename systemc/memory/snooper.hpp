#pragma once

#include "callsim/memory/coherence.hpp"

namespace callsim {

/// Stands in front of a master that has no cache. The master's reads see dirty lines, its writes
/// update the data caches and invalidate the instruction caches, and it heeds their locks.
class Snooper : public sc_core::sc_module {
public:
    tlm_utils::simple_target_socket<Snooper> up{"up"};

    Snooper(const sc_core::sc_module_name& name, const Timebase& timebase, Coherence& coherence,
            tlm::tlm_target_socket<>& bus);

private:
    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
    unsigned transport_dbg(tlm::tlm_generic_payload& payload);

    tlm_utils::simple_initiator_socket<Snooper> down_{"down"};
    Timebase timebase_;
    Coherence& coherence_;
    Coherence::Agent& agent_;
};

} // namespace callsim
