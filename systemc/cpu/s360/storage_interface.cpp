#include "callsim/cpu/s360/storage_interface.hpp"

namespace callsim::s360 {

StorageInterface::StorageInterface(const sc_core::sc_module_name& name, Timeline& timeline)
    : sc_module{name}, port{"cpu", timeline.clock(), {access_time, access_time}}, timeline_{
                                                                                      timeline} {}

void StorageInterface::start_of_simulation() {
    is_observed_ = transfers.is_on() || kind_probe_.is_on();
}

bool StorageInterface::read_for_update(Word address) {
    port.lock_reads(true);
    const bool is_there = read(address, Transfer::Kind::read, access_time);
    port.lock_reads(false);
    return is_there;
}

bool StorageInterface::rewrite(Word address, Word word) {
    const bool is_there = write(address, 1, word, cycle_time - access_time);
    data_at_ -= access_time;
    return is_there;
}

/// `passed` cycles went by inside the transfer, and were charged as a wait for the bus.
void StorageInterface::add_waits(const Initiator::Reply& reply, Cycles passed) {
    const Cycles waits = std::max(reply.waits, passed);
    const Cycles for_bus = std::min(reply.bus_wait, waits);
    timeline_.recharge(passed - std::min(passed, for_bus), Cause::bus_wait, Cause::wait_states);
    bus_wait_left_ = for_bus - std::min(passed, for_bus);
    waits_left_ = waits - passed - bus_wait_left_;
    waited_ += passed;
    data_at_ += waits;
}

void StorageInterface::blame_waits(Cycles until) {
    const auto blame = [&](Cycles& left, Cause cause) {
        const Cycles cycles = std::min(left, until - timeline_.now());
        left -= cycles;
        waited_ += cycles;
        timeline_.spend(cycles, cause);
    };
    blame(bus_wait_left_, Cause::bus_wait);
    blame(waits_left_, Cause::wait_states);
}

void StorageInterface::announce(Transfer transfer) {
    const Cycles now = timeline_.now();
    transfer.length += data_at_ - access_time - transfer.start;
    kind_probe_.set(now, name_of(transfer.kind));
    address_probe_.set(now, transfer.address);
    data_probe_.set(now, transfer.data);
    kind_probe_.schedule(transfer.start + transfer.length, std::string_view{});
    transfers.emit(transfer);
}

} // namespace callsim::s360
