#include "callsim/cpu/pdp11/bus_interface.hpp"

#include <array>

namespace callsim::pdp11 {
namespace {

constexpr std::array<std::string_view, 5> bus_cycle_names = {"fetch", "read", "write", "modify",
                                                             "acknowledge"};

} // namespace

void BusInterface::acknowledge(const Initiator::Reply& reply) {
    data_ = static_cast<Word>(reply.data);
    cycle_ = {.kind = BusCycle::Kind::acknowledge, .read = data_, .start = cycle_.end};
    expect_waits(reply.waits);
    finish(reply, cycle_.start, shortest_read);
    data_ready_ = cycle_.end;
    kind_probe_.schedule(cycle_.start, bus_cycle_names.back());
    data_in_probe_.schedule(data_ready_, data_);
    announce_end();
}

void BusInterface::recover() {
    has_request_ = awaits_data_ = cycle_.timed_out = false;
    ++timeouts_;
}

void BusInterface::announce_launch() {
    sync_probe_.set(cycle_.start, 1);
    kind_probe_.set(cycle_.start, bus_cycle_names[static_cast<std::size_t>(cycle_.kind)]);
    address_probe_.set(cycle_.start, cycle_.address);
    write_half_start_ = cycle_.start;
}

void BusInterface::announce_read() {
    const bool is_fetch = cycle_.kind == BusCycle::Kind::fetch;
    transfers.emit({cycle_.start, cycle_.end - cycle_.start, port.name(),
                    is_fetch ? Transfer::Kind::fetch : Transfer::Kind::read, cycle_.address, 2,
                    cycle_.read});
    data_in_probe_.schedule(data_ready_, cycle_.read);
    write_half_start_ = cycle_.end;
    if (!awaits_data_ || cycle_.timed_out) {
        announce_end();
    }
}

void BusInterface::announce_write() {
    transfers.emit({write_half_start_, cycle_.end - write_half_start_, port.name(),
                    Transfer::Kind::write, cycle_.address, cycle_.is_byte ? 1U : 2U,
                    cycle_.written});
    announce_end();
}

void BusInterface::announce_end() {
    sync_probe_.schedule(cycle_.end, 0);
    kind_probe_.schedule(cycle_.end, std::string_view{});
    cycles.emit(cycle_);
}

} // namespace callsim::pdp11
