#pragma once

#include "callsim/bus/interrupt.hpp"
#include "callsim/sim/timeline.hpp"

#include <vector>

namespace callsim {

/// Interrupt lines that each stand for a number. The one that was connected first is taken first.
class InterruptLatch {
public:
    explicit InterruptLatch(const Timebase& timebase) : requests_{timebase} {}

    /// Throws SettingError for more than 32 lines.
    void connect(InterruptLine& line, Address number);

    [[nodiscard]] bool is_connected() const { return !lines_.empty(); }
    [[nodiscard]] bool any_raised() const { return requests_.raised != 0; }

    /// Lowers the first line that is raised, and returns its number.
    Address take(Cycles now);

    /// Sleeps until a line is raised.
    template <typename Cause>
    void await(Timeline& timeline, Cause cause) const {
        while (!any_raised()) {
            timeline.sleep_until(requests_.wake_up, cause);
        }
    }

private:
    InterruptRequests requests_;
    std::vector<std::pair<InterruptLine*, Address>> lines_;
};

} // namespace callsim
