#include "callsim/cpu/pdp11/bus_interface.hpp"

namespace callsim::pdp11 {

void BusInterface::acknowledge(const Initiator::Reply& reply) {
    data_ = static_cast<Word>(reply.data);
    cycle_ = {
        .kind = BusCycle::Kind::acknowledge, .read = data_, .start = std::max(cycle_.end, now())};
    expect_waits(reply.waits);
    finish(reply, cycle_.start, shortest_read);
    data_ready_ = cycle_.end;
    probes_.begin(cycle_);
    probes_.end_read(cycle_, data_ready_);
    announce_end();
}

void BusInterface::recover() {
    has_request_ = awaits_data_ = cycle_.timed_out = false;
    ++timeouts_;
}

void BusInterface::announce_launch() {
    probes_.begin(cycle_);
    write_half_start_ = cycle_.start;
}

void BusInterface::announce_read() {
    const bool is_fetch = cycle_.kind == BusCycle::Kind::fetch;
    transfers.emit({cycle_.start, cycle_.end - cycle_.start, port.name(),
                    is_fetch ? Transfer::Kind::fetch : Transfer::Kind::read, cycle_.address, 2,
                    cycle_.read});
    probes_.end_read(cycle_, data_ready_);
    write_half_start_ = cycle_.end;
    if (!awaits_data_ || cycle_.timed_out) {
        announce_end();
    }
}

void BusInterface::announce_write() {
    transfers.emit({write_half_start_, cycle_.end - write_half_start_, port.name(),
                    Transfer::Kind::write, cycle_.address, cycle_.is_byte ? 1U : 2U,
                    cycle_.written});
    probes_.end_write(cycle_);
    announce_end();
}

void BusInterface::announce_end() {
    probes_.end(cycle_);
    cycles.emit(cycle_);
}

} // namespace callsim::pdp11
