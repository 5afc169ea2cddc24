#include "callsim/memory/write_buffer.hpp"

#include <algorithm>

namespace callsim {

WriteBuffer::WriteBuffer(const sc_core::sc_module_name& name, const RunAhead::Config& clock,
                         unsigned depth)
    : sc_module{name}, clock_{clock}, drain_{"write_buffer", clock_}, depth_{depth} {
    up.register_b_transport(this, &WriteBuffer::transport_cached);
    up.register_transport_dbg(this, &WriteBuffer::transport_dbg);
    uncached.register_b_transport(this, &WriteBuffer::transport_uncached);
    SC_THREAD(drain);
}

/// Returns the cycle in which the transfer goes on.
Cycles WriteBuffer::stall_while(const std::function<bool()>& must_wait,
                                tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    const Timebase& timebase = clock_.timebase();
    const sc_core::sc_time arrival = sc_core::sc_time_stamp() + delay;
    const Cycles asked = timebase.cycle_of(arrival);
    Cycles now = asked;
    for (catch_up(timebase, now, buffer_phase); must_wait();
         catch_up(timebase, now, buffer_phase)) {
        wait(retired_);
        now = timebase.now();
    }
    stall_cycles_ += now - asked;
    delay = timebase.delay_to(now, arrival);
    if (auto* traffic = payload.get_extension<TrafficExtension>()) {
        traffic->granted = now;
    }
    return now;
}

void WriteBuffer::transport_cached(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    if (refuse_unless_plain(payload)) {
        return;
    }
    if (!payload.is_write()) {
        stall_while([&] { return holds_any_of(range_of(payload)); }, payload, delay);
        return down->b_transport(payload, delay);
    }
    const Cycles now = stall_while([this] { return entries_.size() >= depth_; }, payload, delay);
    TrafficExtension of_a_stranger;
    const auto bytes = bytes_of(payload);
    entries_.push_back({payload.get_address(),
                        {bytes.begin(), bytes.end()},
                        traffic_of(payload, of_a_stranger).traffic,
                        now});
    ++writes_;
    entries_probe_.schedule(now, entries_.size());
    clock_.timebase().schedule(posted_, now + 1);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

void WriteBuffer::transport_uncached(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    stall_while([this] { return !entries_.empty(); }, payload, delay);
    down->b_transport(payload, delay);
}

void WriteBuffer::drain() {
    while (true) {
        if (entries_.empty()) {
            clock_.sleep_until(posted_);
        }
        // The entry stays in the buffer until its transfer has ended.
        Entry& entry = entries_.front();
        const Cycles start = std::max(clock_.now(), entry.posted + 1);
        clock_.advance_to(start);
        const Initiator::Reply reply =
            drain_.transfer(tlm::TLM_WRITE_COMMAND, entry.address, entry.bytes, entry.traffic);
        if (!reply.ok) {
            throw std::logic_error{"a buffered write failed; only RAM may be cached for writing"};
        }
        // Those who wait for it must find the kernel at this cycle, so it cannot run ahead here.
        clock_.synchronise_at(start + 1 + reply.waits);
        entries_.pop_front();
        entries_probe_.schedule(clock_.now(), entries_.size());
        retired_.notify();
        clock_.refresh_horizon();
    }
}

unsigned WriteBuffer::transport_dbg(tlm::tlm_generic_payload& payload) {
    const Address start = payload.get_address();
    const unsigned reached = down->transport_dbg(payload);
    reconcile_entries(payload.get_command(), start, bytes_of(payload).first(reached));
    return reached;
}

bool WriteBuffer::holds_any_of(Range range) const {
    return std::ranges::any_of(entries_, [range](const Entry& entry) {
        return range.overlaps({entry.address, entry.bytes.size()});
    });
}

void WriteBuffer::reconcile_entries(tlm::tlm_command command, Address start,
                                    std::span<unsigned char> bytes) {
    for (Entry& entry : entries_) {
        reconcile(command, start, bytes, entry.address, entry.bytes);
    }
}

} // namespace callsim
