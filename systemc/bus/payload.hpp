#pragma once

#include "callsim/bus/range.hpp"

#include <tlm>

#include <algorithm>
#include <span>

namespace callsim {

/// Sets up a payload for a plain transfer of consecutive bytes.
inline void prepare(tlm::tlm_generic_payload& payload, tlm::tlm_command command, Address address,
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

inline std::span<unsigned char> bytes_of(const tlm::tlm_generic_payload& payload) {
    return {payload.get_data_ptr(), payload.get_data_length()};
}

inline Range range_of(const tlm::tlm_generic_payload& payload) {
    return {payload.get_address(), payload.get_data_length()};
}

/// For a component that takes only plain transfers: answers any other with an error, and says so.
inline bool refuse_unless_plain(tlm::tlm_generic_payload& payload) {
    if (payload.get_byte_enable_ptr() != nullptr) {
        payload.set_response_status(tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
    } else if (payload.get_streaming_width() < payload.get_data_length()) {
        payload.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
    } else {
        return false;
    }
    return true;
}

/// Keeps a debug transfer and a copy of some memory in step: a read takes the copy's bytes, and a
/// write changes them.
inline void reconcile(tlm::tlm_command command, Address address, std::span<unsigned char> bytes,
                      Address copy_address, std::span<unsigned char> copy) {
    const Address first = std::max(address, copy_address);
    const Address end = std::min(address + bytes.size(), copy_address + copy.size());
    if (first < end && command == tlm::TLM_READ_COMMAND) {
        std::copy_n(&copy[first - copy_address], end - first, &bytes[first - address]);
    } else if (first < end && command == tlm::TLM_WRITE_COMMAND) {
        std::copy_n(&bytes[first - address], end - first, &copy[first - copy_address]);
    }
}

} // namespace callsim
