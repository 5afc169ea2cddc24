#pragma once

#include "callsim/sim/probe.hpp"
#include "callsim/sim/timebase.hpp"

namespace callsim {

/// The requests that a processor sees, a bit each. They are plain state rather than signals: a
/// device may change one inside a transaction, when local time is ahead of the kernel.
struct InterruptRequests {
    Timebase timebase;
    std::uint32_t raised = 0;
    sc_core::sc_event wake_up{"wake_up"};
};

/// A device's request. It stays raised until the device or the processor's acknowledge lowers it.
class InterruptLine {
public:
    explicit InterruptLine(const char* name)
        : probe_{name, 1, "The device asks for an interrupt"} {}

    void connect(InterruptRequests& requests, unsigned bit) {
        requests_ = &requests;
        mask_ = 1U << bit;
    }

    void set(bool raised, Cycles now) {
        probe_.set(now, raised);
        if (requests_ == nullptr) {
            return;
        }
        requests_->raised = raised ? requests_->raised | mask_ : requests_->raised & ~mask_;
        if (raised) {
            const sc_core::sc_time& stamp = sc_core::sc_time_stamp();
            requests_->wake_up.notify(std::max(requests_->timebase.at(now), stamp) - stamp);
        }
    }

    [[nodiscard]] bool is_raised() const {
        return requests_ != nullptr && (requests_->raised & mask_) != 0;
    }

private:
    InterruptRequests* requests_ = nullptr;
    std::uint32_t mask_ = 0;
    Probe probe_;
};

} // namespace callsim
