#include "callsim/cpu/pdp11/qbus_probes.hpp"

#include "callsim/cpu/pdp11/bus_interface.hpp"

#include <array>

namespace callsim::pdp11 {
namespace {

constexpr std::array<std::string_view, 5> bus_cycle_names = {"fetch", "read", "write", "modify",
                                                             "acknowledge"};

// The clocks from each of these to the end of SYNC.
constexpr Cycles after_reply = 3;
constexpr Cycles after_strobe = 1;

} // namespace

void QbusProbes::begin(const BusCycle& cycle) {
    const Cycles start = cycle.start;
    const bool only_writes = cycle.kind == BusCycle::Kind::write;
    kind_.schedule(start, bus_cycle_names[static_cast<std::size_t>(cycle.kind)]);
    if (cycle.kind == BusCycle::Kind::acknowledge) {
        iako_.schedule(start + 1, 1);
    } else {
        sync_.schedule(start, 1);
        address_.schedule(start, cycle.address);
        ad_.schedule(start, cycle.address);
        ad_.schedule(start + 1, Probe::unknown);
    }
    if (only_writes) {
        wtbt_.schedule(start, 1);
        wtbt_.schedule(start + 1, 0);
    } else {
        data_in_.schedule(start, Probe::unknown);
        din_.schedule(start + 1, 1);
    }
}

void QbusProbes::reply(const BusCycle& cycle, Probe& strobe) {
    rply_.schedule(cycle.end - after_reply, !cycle.timed_out);
    rply_.schedule(cycle.end - after_strobe, 0);
    strobe.schedule(cycle.end - after_strobe, 0);
    ad_.schedule(cycle.end - after_strobe, Probe::unknown);
}

void QbusProbes::end_read(const BusCycle& cycle, Cycles data_ready) {
    if (!cycle.timed_out) {
        ad_.schedule(cycle.end - after_reply, cycle.read);
        data_in_.schedule(data_ready, cycle.read);
    }
    reply(cycle, din_);
    iako_.schedule(cycle.end - after_strobe, 0);
}

void QbusProbes::begin_write(const BusCycle& cycle, Cycles now) {
    const bool is_high_byte = cycle.is_byte && (cycle.address & 1) != 0;
    data_out_.schedule(now, cycle.written);
    ad_.schedule(now + 1, cycle.written << (is_high_byte ? 8 : 0));
    wtbt_.schedule(now + 1, cycle.is_byte);
    dout_.schedule(now + 1, 1);
}

void QbusProbes::end_write(const BusCycle& cycle) {
    reply(cycle, dout_);
    wtbt_.schedule(cycle.end - after_strobe, 0);
}

void QbusProbes::end(const BusCycle& cycle) {
    sync_.schedule(cycle.end, 0);
    kind_.schedule(cycle.end, std::string_view{});
}

} // namespace callsim::pdp11
