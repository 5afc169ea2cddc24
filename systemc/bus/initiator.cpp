#include "callsim/bus/initiator.hpp"

namespace callsim {
namespace {

std::span<unsigned char> low_bytes(std::uint64_t& value, unsigned size) {
    return {reinterpret_cast<unsigned char*>(&value), size};
}

} // namespace

void prepare(tlm::tlm_generic_payload& payload, tlm::tlm_command command, Address address,
             std::span<unsigned char> bytes) {
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(bytes.data());
    payload.set_data_length(static_cast<unsigned>(bytes.size()));
    payload.set_streaming_width(static_cast<unsigned>(bytes.size()));
    payload.set_byte_enable_ptr(nullptr);
    payload.set_dmi_allowed(false);
    payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
}

Initiator::Initiator(std::string name, RunAhead& clock, Shortest shortest)
    : clock_{clock}, shortest_{shortest}, name_{std::move(name)} {
    socket.bind(*this);
    extension_.initiator = name_;
    payload_.set_extension(&extension_);
}

Initiator::~Initiator() {
    // The payload would delete it.
    payload_.clear_extension(&extension_);
}

Initiator::Reply Initiator::transport(tlm::tlm_command command, Address address, unsigned size,
                                      std::uint64_t data, Traffic traffic) {
    prepare(payload_, command, address, low_bytes(data, size));
    const bool is_read = command == tlm::TLM_READ_COMMAND;
    extension_.traffic = traffic;
    extension_.shortest = is_read ? shortest_.read : shortest_.write;
    extension_.locks = is_read && locks_reads_;
    extension_.bus_wait = extension_.granted = 0;

    sc_core::sc_time delay = clock_.offset();
    const sc_core::sc_time start = sc_core::sc_time_stamp() + delay;
    socket->b_transport(payload_, delay);
    const Cycles waits = clock_.timebase().cycles_in(sc_core::sc_time_stamp() + delay - start);
    clock_.refresh_horizon();
    if (extension_.granted > clock_.now()) {
        clock_.advance_to(extension_.granted);
    }

    const bool ok = payload_.is_response_ok();
    if (payload_.is_dmi_allowed()) {
        request_dmi(address);
    }
    return {data, waits, ok, extension_.bus_wait};
}

void Initiator::request_dmi(Address address) {
    payload_.set_address(address);
    tlm::tlm_dmi dmi;
    if (!socket->get_direct_mem_ptr(payload_, dmi)) {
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

std::optional<std::uint64_t> Initiator::peek(Address address, unsigned size) {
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
