#include "callsim/bus/initiator.hpp"

#include <utility>

namespace callsim {
namespace {

std::span<unsigned char> low_bytes(std::uint64_t& value, unsigned size) {
    return {reinterpret_cast<unsigned char*>(&value), size};
}

const DirectCache& no_cache() {
    static const DirectCache closed;
    return closed;
}

} // namespace

Initiator::Initiator(std::string name, RunAhead& clock, Shortest shortest)
    : code_cache_{&no_cache()},
      data_cache_{&no_cache()}, clock_{clock}, shortest_{shortest}, name_{std::move(name)} {
    socket.bind(*this);
    tagged_.traffic.initiator = name_;
}

const unsigned char* Initiator::read_in_cache(Address address, unsigned size, Traffic traffic) {
    return cache_for(traffic).read(address, size, traffic);
}

unsigned char* Initiator::write_in_cache(Address address, unsigned size, Traffic traffic) {
    return data_cache_->write(address, size, traffic);
}

Initiator::Reply Initiator::transport(tlm::tlm_command command, Address address,
                                      std::span<unsigned char> bytes, Traffic traffic) {
    const Reply reply = std::exchange(has_asked_for_caches_, true)
                            ? transfer(command, address, bytes, traffic)
                            : transfer_asking_for_caches(command, address, bytes, traffic);
    if (tagged_.payload.is_dmi_allowed()) {
        request_dmi(address);
    }
    return reply;
}

Initiator::Reply Initiator::transport(tlm::tlm_command command, Address address, unsigned size,
                                      std::uint64_t data, Traffic traffic) {
    Reply reply = transport(command, address, low_bytes(data, size), traffic);
    reply.data = data;
    return reply;
}

Initiator::Reply Initiator::transfer(tlm::tlm_command command, Address address,
                                     std::span<unsigned char> bytes, Traffic traffic) {
    prepare(tagged_.payload, command, address, bytes);
    const bool is_read = command == tlm::TLM_READ_COMMAND;
    TrafficExtension& tag = tagged_.traffic;
    tag.traffic = traffic;
    tag.shortest = is_read ? shortest_.read : shortest_.write;
    tag.locks = (is_read && locks_reads_) || tag.locked_bytes != 0;
    tag.is_locked = false;
    tag.bus_wait = tag.granted = 0;

    sc_core::sc_time delay = clock_.offset();
    const sc_core::sc_time start = sc_core::sc_time_stamp() + delay;
    socket->b_transport(tagged_.payload, delay);
    const Cycles waits = clock_.timebase().cycles_between(start, sc_core::sc_time_stamp() + delay);
    clock_.refresh_horizon();
    if (tag.period != 0 && tag.period != clock_.timebase().period()) [[unlikely]] {
        convert_bus_cycles();
    }
    if (tag.granted > clock_.now()) {
        clock_.advance_to(tag.granted);
    }
    return {0, waits, tagged_.payload.is_response_ok(), tag.bus_wait};
}

void Initiator::convert_bus_cycles() {
    TrafficExtension& tag = tagged_.traffic;
    for (Cycles* cycles : {&tag.granted, &tag.bus_wait}) {
        *cycles = *cycles * tag.period / clock_.timebase().period();
    }
}

void Initiator::unlock() {
    locks_reads_ = false;
    tagged_.traffic.locked_bytes = 0;
    if (std::exchange(tagged_.traffic.is_locked, false)) {
        send_unlock(*socket.operator->(), name_, clock_.offset());
        clock_.refresh_horizon();
    }
}

void send_unlock(tlm::tlm_fw_transport_if<>& bus, std::string_view initiator,
                 sc_core::sc_time delay) {
    TaggedPayload message;
    message.traffic.initiator = initiator;
    message.traffic.unlocks = true;
    unsigned char unused = 0;
    prepare(message.payload, tlm::TLM_IGNORE_COMMAND, 0, {&unused, 1});
    bus.b_transport(message.payload, delay);
}

void Initiator::request_dmi(Address address) {
    tagged_.payload.set_address(address);
    tlm::tlm_dmi dmi;
    if (!socket->get_direct_mem_ptr(tagged_.payload, dmi)) {
        return;
    }
    const auto window = [&](const sc_core::sc_time& latency) {
        return Window{dmi.get_start_address(), dmi.get_end_address() - dmi.get_start_address() + 1,
                      dmi.get_dmi_ptr(), clock_.timebase().cycles_in(latency)};
    };
    if (dmi.is_read_allowed()) {
        readable_ = window(dmi.get_read_latency());
    }
    if (dmi.is_write_allowed()) {
        writable_ = window(dmi.get_write_latency());
    }
}

Initiator::Reply Initiator::transfer_asking_for_caches(tlm::tlm_command command, Address address,
                                                       std::span<unsigned char> bytes,
                                                       Traffic traffic) {
    // The payload owns it, should the transfer throw.
    auto* const offer = new DirectCacheOffer;
    offer->bound_to = socket.operator->();
    tagged_.payload.set_extension(offer);
    const Reply reply = transfer(command, address, bytes, traffic);
    if (offer->data != nullptr) {
        code_cache_ = offer->code;
        data_cache_ = offer->data;
        hit_waits_ = clock_.timebase().cycles_between(sc_core::SC_ZERO_TIME, offer->hit_time);
    }
    tagged_.payload.release_extension(offer);
    return reply;
}

std::optional<std::uint64_t> Initiator::peek_below(Address address, unsigned size) {
    if (const unsigned char* held = code_cache_->peek(address, size)) {
        return load(held, size);
    }
    std::uint64_t data = 0;
    tlm::tlm_generic_payload payload;
    prepare(payload, tlm::TLM_READ_COMMAND, address, low_bytes(data, size));
    return socket->transport_dbg(payload) == size ? std::optional{data} : std::nullopt;
}

tlm::tlm_sync_enum Initiator::nb_transport_bw(tlm::tlm_generic_payload& /*payload*/,
                                              tlm::tlm_phase& /*phase*/,
                                              sc_core::sc_time& /*delay*/) {
    throw std::logic_error{name_ + " got a reply to a non-blocking request that it never made"};
}

void Initiator::invalidate_direct_mem_ptr(sc_dt::uint64 /*start*/, sc_dt::uint64 /*end*/) {
    readable_ = writable_ = {};
}

} // namespace callsim
