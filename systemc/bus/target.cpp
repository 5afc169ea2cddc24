#include "callsim/bus/target.hpp"

#include <algorithm>

namespace callsim {
namespace {

bool is_enabled(const tlm::tlm_generic_payload& payload, unsigned byte) {
    const unsigned char* enables = payload.get_byte_enable_ptr();
    return enables == nullptr ||
           enables[byte % payload.get_byte_enable_length()] == TLM_BYTE_ENABLED;
}

} // namespace

Target::Target(const sc_core::sc_module_name& name, Address size, const Timing& timing)
    : sc_module{name}, size_{size}, timing_{timing} {
    socket.register_b_transport(this, &Target::b_transport);
    socket.register_transport_dbg(this, &Target::transport_dbg);
    socket.register_get_direct_mem_ptr(this, &Target::get_direct_mem_ptr);
}

void Target::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    const Cycles now = timebase().now(delay);
    payload.set_response_status(serve(payload, now));
    payload.set_dmi_allowed(has_fixed_waits() && !storage().empty());
    delay += timebase().duration(waits_for(payload.get_address(), now));
}

tlm::tlm_response_status Target::serve(tlm::tlm_generic_payload& payload, Cycles now) {
    const unsigned length = payload.get_data_length();
    const unsigned width = std::min(payload.get_streaming_width(), length);
    const Address start = payload.get_address();
    if (width == 0) {
        return tlm::TLM_BURST_ERROR_RESPONSE;
    }
    if (payload.get_byte_enable_ptr() != nullptr && payload.get_byte_enable_length() == 0) {
        return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
    }
    if (start >= size_ || width > size_ - start) {
        return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    }

    // Each pass takes a run of enabled bytes within one beat of the stream.
    for (unsigned first = 0; first < length;) {
        const unsigned beat_end = std::min(length, (first / width + 1) * width);
        unsigned end = first;
        while (end < beat_end && is_enabled(payload, end)) {
            ++end;
        }
        const std::span bytes{payload.get_data_ptr() + first, end - first};
        if (!bytes.empty() && payload.is_read()) {
            read(start + first % width, bytes, now);
        } else if (!bytes.empty() && payload.is_write() &&
                   !write(start + first % width, bytes, now)) {
            return tlm::TLM_COMMAND_ERROR_RESPONSE;
        }
        first = std::max(end, first + 1);
    }
    return tlm::TLM_OK_RESPONSE;
}

unsigned Target::transport_dbg(tlm::tlm_generic_payload& payload) {
    const std::span<unsigned char> all = storage();
    const auto rest = all.subspan(std::min<Address>(payload.get_address(), all.size()));
    const auto count =
        static_cast<unsigned>(std::min<Address>(payload.get_data_length(), rest.size()));
    if (payload.is_read()) {
        std::copy_n(rest.data(), count, payload.get_data_ptr());
    } else if (payload.is_write()) {
        std::copy_n(payload.get_data_ptr(), count, rest.data());
    }
    return count;
}

bool Target::get_direct_mem_ptr(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& dmi) {
    dmi.set_start_address(0);
    dmi.set_end_address(size_ - 1);
    if (!has_fixed_waits() || storage().empty()) {
        return false;
    }
    dmi.set_dmi_ptr(storage().data());
    dmi.set_granted_access(is_read_only() ? tlm::tlm_dmi::DMI_ACCESS_READ
                                          : tlm::tlm_dmi::DMI_ACCESS_READ_WRITE);
    dmi.set_read_latency(timebase().duration(wait_states()));
    dmi.set_write_latency(timebase().duration(wait_states()));
    return true;
}

} // namespace callsim
