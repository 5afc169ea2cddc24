#include "callsim/core/bus_master.hpp"

#include "callsim/sim/hierarchy.hpp"

namespace callsim {

BusMaster::BusMaster(const sc_core::sc_module_name& name, Timeline& timeline,
                     Initiator::Shortest shortest, const Causes& causes)
    : sc_module{name}, port{"cpu", timeline.clock(), shortest}, timeline_{timeline}, causes_{
                                                                                         causes} {}

void BusMaster::note_observers() {
    is_observed_ = transfers.is_on() || has_other_listeners() ||
                   std::ranges::any_of(find_all<Probe>(*this), &Probe::is_awake);
}

/// `passed` cycles went by inside the transfer.
Cycles BusMaster::share_out(Cycles waits, Cycles bus_wait, Cycles passed) {
    waits = std::max(waits, passed);
    bus_wait = std::min(bus_wait, waits);
    const Cycles passed_for_bus = std::min(passed, bus_wait);
    timeline_.charge(passed_for_bus, causes_.bus_wait);
    timeline_.charge(passed - passed_for_bus, causes_.wait_states);
    unblamed_ = waits - passed;
    unblamed_bus_wait_ = bus_wait - passed_for_bus;
    waited_ += passed;
    return waits;
}

void BusMaster::spend_waits(Cycles stall) {
    blame_waits(stall, [this](Cycles cycles, std::size_t cause) {
        waited_ += cycles;
        timeline_.spend(cycles, cause);
    });
}

} // namespace callsim
