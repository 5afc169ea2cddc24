#include "callsim/cpu/s360/storage_interface.hpp"

namespace callsim::s360 {

StorageInterface::StorageInterface(const sc_core::sc_module_name& name, Timeline& timeline)
    : BusMaster{name, timeline, {access_time, access_time}, {Cause::wait_states, Cause::bus_wait}} {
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

void StorageInterface::announce(Transfer transfer, bool is_answered) {
    transfer.length += data_at_ - access_time - transfer.start;
    probes_.end(transfer, data_at_, is_answered);
    transfers.emit(transfer);
}

} // namespace callsim::s360
