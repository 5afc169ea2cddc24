#include "callsim/cpu/samson/bus_interface.hpp"

namespace callsim::samson {

BusInterface::BusInterface(const sc_core::sc_module_name& name, Timeline& timeline,
                           regstack::StackSet& stacks)
    : BusMaster{name,
                timeline,
                {shortest_transfer, shortest_transfer},
                {Cause::wait_states, Cause::bus_wait}},
      stacks_{stacks} {}

void BusInterface::announce(const Request& request, std::uint64_t data, Cycles start) {
    const Transfer transfer{start,           end_ - start, port.name(), request.kind,
                            request.address, request.size, data};
    probes_.show(transfer, now());
    transfers.emit(transfer);
}

} // namespace callsim::samson
