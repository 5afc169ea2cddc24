#include "callsim/cpu/x86/bus_interface.hpp"

namespace callsim::x86 {

BusInterface::BusInterface(const sc_core::sc_module_name& name, Timeline& timeline)
    : sc_module{name}, data{"cpu", timeline.clock()}, timeline_{timeline}, code_{"code",
                                                                                 timeline.clock()} {
}

void BusInterface::start_of_simulation() {
    is_observed_ = transfers.is_on() || pins_.kind.is_on();
}

/// Clocks that passed inside the transfer stopped the pipeline, and were charged to the bus.
void BusInterface::add_waits(Reply& reply, const Initiator::Reply& answer) {
    const Cycles passed = timeline_.now() - reply.last;
    const Cycles passed_for_bus = std::min(passed, answer.bus_wait);
    timeline_.recharge(passed - passed_for_bus, Cause::bus_wait, Cause::wait_states);
    reply.last += std::max(answer.waits, passed);
    reply.bus_wait = answer.bus_wait - passed_for_bus;
    free_from_ = reply.last + 1;
}

void BusInterface::announce(Transfer transfer) {
    const bool is_code = transfer.kind == Transfer::Kind::fetch;
    Pins& pins = is_code ? code_.pins : pins_;
    const Cycles now = timeline_.now();
    pins.kind.set(now, name_of(transfer.kind));
    pins.address.set(now, transfer.address);
    pins.value.set(now, transfer.data);
    pins.kind.schedule(transfer.start + transfer.length, std::string_view{});
    transfer.initiator = (is_code ? code_.port : data).name();
    transfers.emit(transfer);
}

} // namespace callsim::x86
