#pragma once

#include "callsim/sim/timebase.hpp"

#include <tlm>

#include <string_view>

namespace callsim {

enum class Traffic : std::uint8_t { code, stack, spill, data };

/// An ignorable extension that says who asks, and for what.
struct TrafficExtension : tlm::tlm_extension<TrafficExtension> {
    std::string_view initiator;
    Traffic traffic = Traffic::data;
    Cycles shortest = 1; ///< how long the initiator holds the bus if the target adds no waits
    /// Keep the bus for this initiator's next transfer. Others in its thread may use it meanwhile.
    bool locks = false;

    // Filled in on the way.
    Cycles bus_wait = 0; ///< the part of the added delay in which others had the bus
    Cycles granted = 0;  ///< the cycle of the last grant, which the initiator's time must reach
    std::uint64_t period = 0; ///< of the clock that those two count, in ps; 0 for the initiator's
    bool is_locked = false;   ///< a lock is held afterwards, and has to be ended

    /// How many bytes a lock covers from its first read's address, if more than that read's.
    unsigned locked_bytes = 0;
    /// This is no transfer: the command is to ignore, and it only ends the initiator's lock.
    bool unlocks = false;
    /// The bus shows the address to the caches for the shortest transfer, and no target sees it.
    bool is_address_only = false;

    [[nodiscard]] tlm_extension_base* clone() const override { return new TrafficExtension{*this}; }
    void copy_from(const tlm_extension_base& other) override {
        *this = static_cast<const TrafficExtension&>(other);
    }
};

/// A payload's extension or, if it has none, a stand-in.
inline TrafficExtension& traffic_of(tlm::tlm_generic_payload& payload, TrafficExtension& stand_in) {
    auto* extension = payload.get_extension<TrafficExtension>();
    return extension != nullptr ? *extension : stand_in;
}

/// A payload to use again and again, with its extension.
struct TaggedPayload {
    tlm::tlm_generic_payload payload;
    TrafficExtension traffic;

    TaggedPayload() { payload.set_extension(&traffic); }
    // The payload would delete it.
    ~TaggedPayload() { payload.clear_extension(&traffic); }
    TaggedPayload(const TaggedPayload&) = delete;
    TaggedPayload& operator=(const TaggedPayload&) = delete;

    /// Sends it, once prepared, as a part of another transfer, which then takes that much longer.
    /// Returns whether the response is good.
    bool send_for(TrafficExtension& whole, tlm::tlm_initiator_socket<>& socket,
                  const Timebase& timebase, sc_core::sc_time& delay) {
        traffic.initiator = whole.initiator;
        traffic.bus_wait = whole.bus_wait;
        traffic.granted = whole.granted;
        socket->b_transport(payload, delay);
        delay += timebase.duration(traffic.shortest);
        whole.bus_wait = traffic.bus_wait;
        whole.granted = traffic.granted;
        whole.period = timebase.period();
        return payload.is_response_ok();
    }
};

/// A finished transfer, as its initiator saw it. Initiators announce these on a Tap.
struct Transfer {
    enum class Kind : std::uint8_t { fetch, read, write };

    Cycles start;
    Cycles length;
    std::string_view initiator;
    Kind kind;
    Address address;
    unsigned size;
    std::uint64_t data;
};

constexpr std::string_view name_of(Transfer::Kind kind) {
    return kind == Transfer::Kind::fetch  ? "fetch"
           : kind == Transfer::Kind::read ? "read"
                                          : "write";
}

} // namespace callsim
