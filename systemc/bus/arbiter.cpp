#include "callsim/bus/arbiter.hpp"

#include "callsim/bus/payload.hpp"
#include "callsim/sim/hierarchy.hpp"
#include "callsim/sim/run_ahead.hpp"

#include <algorithm>

namespace callsim {

tlm::tlm_target_socket<>& Arbiter::add_master(const std::string& name) {
    const Scope scope{*this};
    const auto number = static_cast<int>(masters_.size());
    masters_.emplace_back(name.c_str());
    auto& socket = sockets_.emplace_back(("from_" + name).c_str());
    socket.register_b_transport(this, &Arbiter::b_transport, number);
    socket.register_transport_dbg(this, &Arbiter::transport_dbg, number);
    return socket;
}

void Arbiter::b_transport(int master, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    TrafficExtension of_a_stranger;
    TrafficExtension& traffic = traffic_of(payload, of_a_stranger);
    const sc_core::sc_time arrival = sc_core::sc_time_stamp() + delay;
    const Request request{static_cast<unsigned>(master), config_.timebase.cycle_of(arrival)};
    if (traffic.unlocks) [[unlikely]] {
        unlock(request.asked);
        return payload.set_response_status(tlm::TLM_OK_RESPONSE);
    }
    Master& counters = masters_[request.master];
    // A prefetch or a spill may come between a locked read and its write.
    const bool is_amid_lock = is_locked_by_caller() && traffic.initiator != locking_initiator_;

    counters.asking.schedule(request.asked, 1);
    const Cycles granted = win(request, payload.is_write() && !is_amid_lock);
    is_held_ = true;
    last_master_ = request.master;
    counters.asking.schedule(granted, 0);
    owner_probe_.schedule(granted, std::string_view{counters.basename()});
    address_probe_.schedule(granted, payload.get_address());
    if (traffic.is_address_only) [[unlikely]] {
        free_from_ = granted + traffic.shortest;
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
    } else {
        free_from_ = transfer(payload, granted, traffic.shortest);
    }
    payload.set_dmi_allowed(false);

    if (!is_amid_lock) {
        is_held_ = traffic.locks && payload.is_response_ok();
        locker_ =
            is_held_ ? sc_core::sc_get_current_process_handle() : sc_core::sc_process_handle{};
        locking_initiator_ = traffic.initiator;
    }
    if (!is_held_) {
        owner_probe_.schedule(free_from_, std::string_view{});
    }
    if (!waiting_.empty()) {
        released_.notify();
    }

    ++counters.transfers;
    counters.busy_cycles += free_from_ - granted;
    counters.wait_cycles += granted - request.asked;
    traffic.bus_wait += granted - request.asked;
    traffic.granted = granted;
    traffic.period = config_.timebase.period();
    traffic.is_locked = is_held_;
    delay = config_.timebase.delay_to(free_from_ - traffic.shortest, arrival);
}

bool Arbiter::is_locked_by_caller() const {
    return is_held_ && locker_ == sc_core::sc_get_current_process_handle();
}

void Arbiter::unlock(Cycles now) {
    if (is_locked_by_caller()) {
        is_held_ = false;
        locker_ = {};
        free_from_ = std::max(free_from_, now);
        owner_probe_.schedule(free_from_, std::string_view{});
        released_.notify();
    }
}

Cycles Arbiter::win(const Request& request, bool is_write) {
    const Cycles turn = std::max(request.asked, free_from_);
    if (is_locked_by_caller()) {
        // The write of a read-modify-write may begin before its read has ended.
        const Cycles granted = is_write ? request.asked : turn;
        catch_up(config_.timebase, granted, arbitration_phase);
        return granted;
    }
    // If nothing else happens before the bus is free, nobody else can be asking then.
    if (!is_held_ && waiting_.empty() &&
        !is_anything_due_by(config_.timebase.at(turn, arbitration_phase))) {
        return turn;
    }
    waiting_.push_back(&request);
    const Cycles granted = contend(request);
    std::erase(waiting_, &request);
    return granted;
}

/// Every waiter works out the same choice, so the order in which they wake does not matter.
Cycles Arbiter::contend(const Request& request) {
    while (true) {
        const Cycles turn = std::max({request.asked, free_from_, config_.timebase.now()});
        if (const sc_core::sc_time time = config_.timebase.at(turn, arbitration_phase);
            config_.timebase.is_before(time, arbitration_phase)) {
            config_.timebase.wait_for(time, arbitration_phase);
        } else if (is_held_ || choose(turn) != &request) {
            wait(released_);
        } else {
            return turn;
        }
    }
}

const Arbiter::Request* Arbiter::choose(Cycles now) const {
    const auto rank = [this, now](const Request* request) {
        const bool had_its_turn =
            config_.policy == Policy::round_robin && request->master <= last_master_;
        return std::tuple{request->asked > now, had_its_turn, request->master, request->asked};
    };
    return *std::ranges::min_element(waiting_, {}, rank);
}

/// Returns the cycle at which the transfer ends.
Cycles Arbiter::transfer(tlm::tlm_generic_payload& payload, Cycles start, Cycles shortest) {
    const Address address = payload.get_address();
    const Address first_beat = address / config_.width;
    const Address last_beat =
        (address + std::max(payload.get_data_length(), 1U) - 1) / config_.width;
    Cycles end = start + shortest + waits_of(payload, start);
    if (config_.bursts || first_beat == last_beat || !payload.is_response_ok()) {
        return end + (payload.is_response_ok() ? last_beat - first_beat : 0);
    }

    // The data has moved; the target is asked only how long each further beat takes.
    std::vector<unsigned char> unused(1);
    tlm::tlm_generic_payload timing;
    for (Address beat = first_beat + 1; beat <= last_beat; ++beat) {
        prepare(timing, tlm::TLM_IGNORE_COMMAND, beat * config_.width, unused);
        end += shortest + waits_of(timing, end);
    }
    return end;
}

Cycles Arbiter::waits_of(tlm::tlm_generic_payload& payload, Cycles start) {
    sc_core::sc_time delay = config_.timebase.delay_to(start);
    const sc_core::sc_time began = sc_core::sc_time_stamp() + delay;
    down->b_transport(payload, delay);
    return config_.timebase.cycles_between(began, sc_core::sc_time_stamp() + delay);
}

unsigned Arbiter::transport_dbg(int /*master*/, tlm::tlm_generic_payload& payload) {
    return down->transport_dbg(payload);
}

} // namespace callsim
