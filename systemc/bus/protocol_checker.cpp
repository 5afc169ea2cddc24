#include "callsim/bus/protocol_checker.hpp"

namespace callsim {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

ProtocolChecker::ProtocolChecker(const sc_core::sc_module_name& name, Report report)
    : sc_module{name}, report_{std::move(report)} {
    up.bind(*static_cast<tlm::tlm_fw_transport_if<>*>(this));
    down.bind(*static_cast<tlm::tlm_bw_transport_if<>*>(this));
}

void ProtocolChecker::require(bool holds, const char* violation) const {
    if (holds) {
        return;
    }
    const std::string message = std::string{name()} + ": " + violation;
    if (report_) {
        report_(message);
    } else {
        SC_REPORT_ERROR("TLM-2.0 base protocol", message.c_str());
    }
}

ProtocolChecker::Attributes ProtocolChecker::attributes_of(const Payload& payload) {
    return {payload.get_command(),         payload.get_data_ptr(),
            payload.get_data_length(),     payload.get_streaming_width(),
            payload.get_byte_enable_ptr(), payload.get_byte_enable_length()};
}

void ProtocolChecker::begin(const Payload& payload, const sc_time& delay) {
    const Attributes given = attributes_of(payload);
    require(!open_.contains(&payload), "a payload is sent while it is still in use");
    require(payload.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE,
            "a request's response status was not reset");
    require(!payload.is_dmi_allowed(), "a request's DMI hint was not reset");
    if (given.command != tlm::TLM_IGNORE_COMMAND) {
        require(given.data != nullptr && given.length != 0, "a request has no data");
        require(given.streaming_width != 0, "a request's streaming width is 0");
        require(given.byte_enables == nullptr || given.byte_enable_length != 0,
                "a request's byte enables have no length");
    }
    open_[&payload] = {given, {}, sc_time_stamp() + delay};
}

void ProtocolChecker::check_progress(const Payload& payload, const sc_time& delay) {
    Transaction& transaction = open_.at(&payload);
    require(attributes_of(payload) == transaction.attributes,
            "an attribute that belongs to the initiator was changed");
    require(sc_time_stamp() + delay >= transaction.time,
            "a transaction's time went backwards; add to the delay");
    transaction.time = sc_time_stamp() + delay;
}

void ProtocolChecker::check_response(const Payload& payload) {
    require(payload.get_response_status() != tlm::TLM_INCOMPLETE_RESPONSE,
            "the response status was not set");
}

void ProtocolChecker::end(const Payload& payload) {
    open_.erase(&payload);
    requesting_ = requesting_ == &payload ? nullptr : requesting_;
    responding_ = responding_ == &payload ? nullptr : responding_;
}

void ProtocolChecker::b_transport(Payload& payload, sc_time& delay) {
    require(sc_core::sc_get_current_process_handle().proc_kind() != sc_core::SC_METHOD_PROC_,
            "b_transport is called from a method process");
    begin(payload, delay);
    down->b_transport(payload, delay);
    if (open_.contains(&payload)) {
        check_progress(payload, delay);
        check_response(payload);
        end(payload);
    }
}

void ProtocolChecker::advance(const Payload& payload, const tlm::tlm_phase& phase,
                              const sc_time& delay, bool from_initiator) {
    if (phase == tlm::BEGIN_REQ) {
        require(from_initiator, "the target sent BEGIN_REQ");
        require(payload.has_mm(), "a non-blocking request has no memory manager");
        require(requesting_ == nullptr, "BEGIN_REQ came before the last request's END_REQ");
        begin(payload, delay);
        open_.at(&payload).phase = phase;
        requesting_ = &payload;
        return;
    }
    const auto found = open_.find(&payload);
    if (found == open_.end()) {
        return require(false, "a phase belongs to no open transaction");
    }
    check_progress(payload, delay);
    const tlm::tlm_phase before = found->second.phase;
    if (phase == tlm::END_REQ) {
        require(!from_initiator && before == tlm::BEGIN_REQ, "END_REQ is out of order");
    } else if (phase == tlm::BEGIN_RESP) {
        require(!from_initiator && (before == tlm::BEGIN_REQ || before == tlm::END_REQ),
                "BEGIN_RESP is out of order");
        require(responding_ == nullptr, "BEGIN_RESP came before the last response's END_RESP");
        check_response(payload);
        responding_ = &payload;
    } else if (phase == tlm::END_RESP) {
        require(from_initiator && before == tlm::BEGIN_RESP, "END_RESP is out of order");
        return end(payload);
    } else {
        return; // An extended phase, which the base protocol lets anyone ignore.
    }
    found->second.phase = phase;
    requesting_ = requesting_ == &payload ? nullptr : requesting_;
}

tlm::tlm_sync_enum ProtocolChecker::pass_phase(Payload& payload, tlm::tlm_phase& phase,
                                               sc_time& delay, bool from_initiator) {
    const tlm::tlm_phase sent = phase;
    const sc_time sent_delay = delay;
    advance(payload, phase, delay, from_initiator);
    const tlm::tlm_sync_enum reply = from_initiator ? down->nb_transport_fw(payload, phase, delay)
                                                    : up->nb_transport_bw(payload, phase, delay);
    if (reply == tlm::TLM_ACCEPTED) {
        require(phase == sent && delay == sent_delay,
                "TLM_ACCEPTED came with a changed phase or delay");
    } else if (reply == tlm::TLM_UPDATED) {
        require(phase != sent, "TLM_UPDATED came with the same phase");
        if (phase != sent) {
            advance(payload, phase, delay, !from_initiator);
        }
    } else if (open_.contains(&payload)) {
        check_progress(payload, delay);
        if (from_initiator) {
            check_response(payload);
        }
        end(payload);
    }
    return reply;
}

tlm::tlm_sync_enum ProtocolChecker::nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                                    sc_time& delay) {
    return pass_phase(payload, phase, delay, true);
}

tlm::tlm_sync_enum ProtocolChecker::nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                                    sc_time& delay) {
    return pass_phase(payload, phase, delay, false);
}

bool ProtocolChecker::get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& dmi) {
    const sc_dt::uint64 address = payload.get_address();
    const bool granted = down->get_direct_mem_ptr(payload, dmi);
    if (granted) {
        require(dmi.get_dmi_ptr() != nullptr && !dmi.is_none_allowed(),
                "DMI is granted without a pointer or any access");
        require(dmi.get_start_address() <= address && address <= dmi.get_end_address(),
                "a DMI region leaves out the address asked for");
    }
    return granted;
}

void ProtocolChecker::invalidate_direct_mem_ptr(sc_dt::uint64 start, sc_dt::uint64 end) {
    require(start <= end, "an invalidated DMI region ends before it starts");
    up->invalidate_direct_mem_ptr(start, end);
}

unsigned ProtocolChecker::transport_dbg(Payload& payload) {
    const unsigned length = payload.get_data_length();
    const unsigned moved = down->transport_dbg(payload);
    require(moved <= length, "debug transport moved more bytes than were asked for");
    return moved;
}

} // namespace callsim
