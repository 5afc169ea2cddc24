#include "callsim/bus/bridge.hpp"

#include "callsim/bus/payload.hpp"
#include "callsim/bus/traffic.hpp"

#include <mutex>

namespace callsim {

BridgeBase::BridgeBase(const sc_core::sc_module_name& name, const BridgeConfig& config,
                       unsigned word_bytes)
    : sc_module{name}, config_{config}, word_bytes_{word_bytes} {
    up.register_b_transport(this, &BridgeBase::b_transport);
    up.register_transport_dbg(this, &BridgeBase::transport_dbg);
    up.register_get_direct_mem_ptr(this, &BridgeBase::get_direct_mem_ptr);
}

void BridgeBase::b_transport(Payload& payload, sc_core::sc_time& delay) {
    if (!config_.is_big_endian) {
        forward(payload, delay);
    } else if (!refuse_unless_plain(payload)) {
        in_host_order(payload, [&] {
            forward(payload, delay);
            return payload.is_response_ok();
        });
    }
    payload.set_dmi_allowed(allows_dmi() && payload.is_dmi_allowed());
}

unsigned BridgeBase::transport_dbg(Payload& payload) {
    if (!config_.is_big_endian) {
        return target().transport_dbg(payload);
    }
    return in_host_order(
        payload, [&] { return target().transport_dbg(payload) == payload.get_data_length(); });
}

bool BridgeBase::get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& dmi) {
    return allows_dmi() && target().get_direct_mem_ptr(payload, dmi);
}

void BridgeBase::invalidate_direct_mem_ptr(sc_dt::uint64 start, sc_dt::uint64 end) {
    up->invalidate_direct_mem_ptr(start, end);
}

/// A part of a word goes alone, since its address moves to the word's other end. Returns how many
/// bytes got through.
unsigned BridgeBase::in_host_order(Payload& payload, const std::function<bool()>& transport) const {
    const Address start = payload.get_address();
    const std::span<unsigned char> bytes = bytes_of(payload);
    std::size_t done = 0;
    for (bool is_ok = true; is_ok && done < bytes.size();) {
        const std::size_t offset = (start + done) % word_bytes_;
        const std::size_t rest = bytes.size() - done;
        const std::size_t unit = std::min(word_bytes_ - offset, rest);
        const auto piece = bytes.subspan(done, unit == word_bytes_ ? rest - rest % unit : unit);
        const auto reverse_units = [unit](std::span<unsigned char> all) {
            for (std::size_t at = 0; at < all.size(); at += unit) {
                std::ranges::reverse(all.subspan(at, unit));
            }
        };
        std::vector<unsigned char> swapped(piece.begin(), piece.end());
        reverse_units(swapped);
        prepare(payload, payload.get_command(), start + done + word_bytes_ - 2 * offset - unit,
                swapped);
        is_ok = transport();
        if (is_ok && payload.is_read()) {
            reverse_units(swapped);
            std::ranges::copy(swapped, piece.begin());
        }
        done += is_ok ? piece.size() : 0;
    }
    const tlm::tlm_response_status status = payload.get_response_status();
    prepare(payload, payload.get_command(), start, bytes);
    payload.set_response_status(status);
    return static_cast<unsigned>(done);
}

void BridgeBase::forward(Payload& payload, sc_core::sc_time& delay) {
    if (!config_.is_four_phase) {
        return target().b_transport(payload, delay);
    }
    // The target sees the request at one point of the cycle, whether or not its initiator ran
    // ahead.
    const Timebase& timebase = config_.timebase;
    const Cycles cycle = timebase.now(delay);
    timebase.wait_for(
        std::max(sc_core::sc_time_stamp() + delay, timebase.at(cycle, arbitration_phase)),
        arbitration_phase);
    const sc_core::sc_time into_cycle = sc_core::sc_time_stamp() - timebase.at(cycle);
    run_four_phases(payload);
    delay = timebase.delay_to(timebase.cycles_in(sc_core::sc_time_stamp() - into_cycle));
}

void BridgeBase::run_four_phases(Payload& payload) {
    const std::lock_guard one_at_a_time{turn_};
    if (unused_.empty()) {
        unused_.push_back(&payloads_.emplace_back(static_cast<tlm_mm_interface*>(this)));
    }
    // The target may hold on to a payload after its response, so it gets one of ours.
    Payload& own = *unused_.back();
    unused_.pop_back();
    own.acquire();
    prepare(own, payload.get_command(), payload.get_address(), bytes_of(payload));
    own.set_streaming_width(payload.get_streaming_width());
    own.set_byte_enable_ptr(payload.get_byte_enable_ptr());
    own.set_byte_enable_length(payload.get_byte_enable_length());
    if (const auto* traffic = payload.get_extension<TrafficExtension>()) {
        own.set_auto_extension(new TrafficExtension{*traffic});
    }

    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_core::sc_time delay;
    const tlm::tlm_sync_enum answer = target().nb_transport_fw(own, phase, delay);
    if (answer == tlm::TLM_COMPLETED || (answer == tlm::TLM_UPDATED && phase == tlm::BEGIN_RESP)) {
        wait(delay);
    } else {
        wait(responded_);
    }
    payload.set_response_status(own.get_response_status());
    if (answer != tlm::TLM_COMPLETED) {
        phase = tlm::END_RESP;
        delay = sc_core::SC_ZERO_TIME;
        target().nb_transport_fw(own, phase, delay);
    }
    own.release();
}

tlm::tlm_sync_enum BridgeBase::nb_transport_bw(Payload& /*payload*/, tlm::tlm_phase& phase,
                                               sc_core::sc_time& delay) {
    if (phase == tlm::BEGIN_RESP) {
        responded_.notify(delay);
    }
    return tlm::TLM_ACCEPTED;
}

void BridgeBase::free(Payload* payload) {
    payload->reset();
    unused_.push_back(payload);
}

} // namespace callsim
