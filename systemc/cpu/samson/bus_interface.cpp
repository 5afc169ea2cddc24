#include "callsim/cpu/samson/bus_interface.hpp"

namespace callsim::samson {

BusInterface::BusInterface(const sc_core::sc_module_name& name, Timeline& timeline,
                           regstack::StackSet& stacks)
    : sc_module{name}, port{"cpu", timeline.clock(), {shortest_transfer, shortest_transfer}},
      timeline_{timeline}, stacks_{stacks} {}

void BusInterface::start_of_simulation() {
    is_observed_ = transfers.is_on() || kind_probe_.is_on();
}

/// `passed` cycles went by inside the transfer, and were charged as a wait for the bus.
void BusInterface::add_waits(const Initiator::Reply& reply, Cycles passed) {
    const Cycles waits = std::max(reply.waits, passed);
    const Cycles bus_wait = std::min(reply.bus_wait, waits);
    const Cycles passed_for_bus = std::min(passed, bus_wait);
    timeline_.recharge(passed - passed_for_bus, Cause::bus_wait, Cause::wait_states);
    unblamed_bus_wait_ = bus_wait - passed_for_bus;
    unblamed_waits_ = waits - passed - unblamed_bus_wait_;
    end_ += waits;
}

Cycles BusInterface::blame(Cycles& unblamed, Cycles stall, Cause cause) {
    const Cycles blamed = std::min(unblamed, stall);
    unblamed -= blamed;
    stacks_.spend(blamed, cause);
    return blamed;
}

void BusInterface::announce(const Request& request, std::uint64_t data, Cycles start) {
    const Cycles now = timeline_.now();
    kind_probe_.set(now, name_of(request.kind));
    address_probe_.set(now, request.address);
    data_probe_.set(now, data);
    kind_probe_.schedule(end_, std::string_view{});
    transfers.emit(
        {start, end_ - start, port.name(), request.kind, request.address, request.size, data});
}

} // namespace callsim::samson
