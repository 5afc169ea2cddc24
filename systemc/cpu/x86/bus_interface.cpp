#include "callsim/cpu/x86/bus_interface.hpp"

namespace callsim::x86 {

BusInterface::BusInterface(const sc_core::sc_module_name& name, Timeline& timeline)
    : BusMaster{name, timeline, {1, 1}, {Cause::wait_states, Cause::bus_wait}},
      code_{"code", timeline.clock()} {}

void BusInterface::announce(Transfer transfer, bool is_answered) {
    probes_for(transfer.kind).end(transfer, is_answered);
    transfer.initiator = (transfer.kind == Transfer::Kind::fetch ? code_.port : port).name();
    transfers.emit(transfer);
}

} // namespace callsim::x86
