#pragma once

#include "callsim/bus/initiator.hpp"
#include "callsim/sim/counter.hpp"
#include "callsim/sim/probe.hpp"

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <deque>

namespace callsim {

/// Takes a cache's writes at once, and makes them in order, as a bus master of its own, from the
/// next cycle on. A write waits while the buffer is full, and a read while it holds any of the
/// read's bytes. An uncached transfer waits until it is empty, so devices see writes in order.
class WriteBuffer : public sc_core::sc_module {
public:
    tlm_utils::simple_target_socket<WriteBuffer> up{"up"};
    tlm_utils::simple_target_socket<WriteBuffer> uncached{"uncached"};
    /// For all that is not buffered.
    tlm_utils::simple_initiator_socket<WriteBuffer> down{"down"};

    WriteBuffer(const sc_core::sc_module_name& name, const RunAhead::Config& clock, unsigned depth);

    /// For the buffered writes.
    [[nodiscard]] tlm::tlm_initiator_socket<>& drain_socket() { return drain_.socket; }

    /// Whether a write to some of the range has yet to end.
    [[nodiscard]] bool holds_any_of(Range range) const;
    /// A read takes the bytes that the entries hold, and a write changes them.
    void reconcile_entries(tlm::tlm_command command, Address start, std::span<unsigned char> bytes);

private:
    SC_HAS_PROCESS(WriteBuffer);

    struct Entry {
        Address address;
        std::vector<unsigned char> bytes;
        Traffic traffic;
        Cycles posted;
    };

    void transport_cached(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
    void transport_uncached(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
    unsigned transport_dbg(tlm::tlm_generic_payload& payload);
    Cycles stall_while(const std::function<bool()>& must_wait, tlm::tlm_generic_payload& payload,
                       sc_core::sc_time& delay);
    void drain();

    RunAhead clock_;
    Initiator drain_;
    unsigned depth_;
    std::deque<Entry> entries_;
    sc_core::sc_event posted_{"posted"};
    sc_core::sc_event retired_{"retired"};

    Counter writes_{"writes"};
    Counter stall_cycles_{"stall_cycles"};
    Probe entries_probe_{"entries", 8, "The writes that wait in the buffer"};
};

} // namespace callsim
