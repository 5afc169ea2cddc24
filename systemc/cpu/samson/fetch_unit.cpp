#include "callsim/cpu/samson/fetch_unit.hpp"

#include "callsim/cpu/samson/fault.hpp"

#include <fmt/format.h>

namespace callsim::samson {

void FetchUnit::refill(Word bytes) {
    while (position_ + bytes > arrived_) {
        if (requested_ == arrived_) {
            bus_.acquire();
            if (!request_line()) {
                throw Fault{fmt::format("bus error: there is no code at {:08X}", base_ + arrived_)};
            }
        }
        bus_.await_end(0, Cause::fetch);
        arrived_ = requested_;
    }
}

/// A line that fails is left out, so it faults only once it is needed.
bool FetchUnit::request_line() {
    arrived_ = requested_;
    const Initiator::Reply reply =
        bus_.launch({Transfer::Kind::fetch, base_ + requested_, line_bytes, Traffic::code});
    if (reply.ok) {
        std::memcpy(&queue_[requested_], &reply.data, line_bytes);
        requested_ += line_bytes;
    }
    return reply.ok;
}

void FetchUnit::show(Cycles now) {
    pc_probe_.set(now, pc());
    queued_probe_.set(now, std::max(requested_, position_) - position_);
}

} // namespace callsim::samson
