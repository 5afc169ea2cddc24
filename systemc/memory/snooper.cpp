#include "callsim/memory/snooper.hpp"

namespace callsim {

Snooper::Snooper(const sc_core::sc_module_name& name, const Timebase& timebase,
                 Coherence& coherence, tlm::tlm_target_socket<>& bus)
    : sc_module{name}, timebase_{timebase}, coherence_{coherence}, agent_{
                                                                       coherence.join({}, down_)} {
    up.register_b_transport(this, &Snooper::b_transport);
    up.register_transport_dbg(this, &Snooper::transport_dbg);
    down_.bind(bus);
}

void Snooper::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    if (!coherence_.is_needed()) {
        return down_->b_transport(payload, delay);
    }
    if (refuse_unless_plain(payload)) {
        return;
    }
    coherence_.under_locks(agent_, payload, delay, [&] {
        const Address address = payload.get_address();
        agent_.use_bus(payload, delay);
        // Nothing else has had the bus since the grant, so this is part of the same transfer.
        if (payload.is_response_ok()) {
            coherence_.reconcile_copies(payload.get_command(), address, bytes_of(payload),
                                        timebase_.now(delay));
        }
    });
}

unsigned Snooper::transport_dbg(tlm::tlm_generic_payload& payload) {
    const Address address = payload.get_address();
    const unsigned reached = down_->transport_dbg(payload);
    coherence_.reconcile_copies(payload.get_command(), address, bytes_of(payload).first(reached),
                                timebase_.now());
    return reached;
}

} // namespace callsim
