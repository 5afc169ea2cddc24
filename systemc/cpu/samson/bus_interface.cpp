#include "callsim/cpu/samson/bus_interface.hpp"

namespace callsim::samson {

BusInterface::BusInterface(const sc_core::sc_module_name& name, Timeline& timeline,
                           regstack::StackSet& stacks)
    : BusMaster{name,
                timeline,
                {shortest_transfer, shortest_transfer},
                {Cause::wait_states, Cause::bus_wait}},
      stacks_{stacks} {}

void BusInterface::announce(Transfer transfer, std::uint64_t data, bool is_answered) {
    transfer.length = end_ - transfer.start;
    transfer.initiator = port.name();
    transfer.data = data;
    probes_.end(transfer, is_answered);
    transfers.emit(transfer);
}

} // namespace callsim::samson
