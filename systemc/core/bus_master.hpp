#pragma once

#include "callsim/bus/initiator.hpp"
#include "callsim/bus/transfer_probes.hpp"
#include "callsim/sim/counter.hpp"
#include "callsim/sim/reset_state.hpp"
#include "callsim/sim/tap.hpp"
#include "callsim/sim/timeline.hpp"

namespace callsim {

/// What every processor's bus interface does the same way: it makes a transfer, counts it, and
/// charges its waits to the memory or to other masters. A subclass adds its machine's timing.
class BusMaster : public sc_core::sc_module {
public:
    /// What waits are charged to, as values of the processor's own enumeration.
    struct Causes {
        template <typename Cause>
        constexpr Causes(Cause on_memory, Cause on_bus)
            : wait_states{static_cast<std::size_t>(on_memory)}, bus_wait{static_cast<std::size_t>(
                                                                    on_bus)} {}

        std::size_t wait_states;
        std::size_t bus_wait;
    };

    Initiator port;
    Tap<Transfer> transfers{"transfers"};

protected:
    BusMaster(const sc_core::sc_module_name& name, Timeline& timeline, Initiator::Shortest shortest,
              const Causes& causes);

    [[nodiscard]] Cycles now() const { return timeline_.now(); }
    [[nodiscard]] Timeline& timeline() const { return timeline_; }

    /// Whether anyone listens to `transfers` or a probe of this module is awake.
    [[nodiscard]] bool is_observed() const { return is_observed_; }
    void start_of_simulation() override { note_observers(); }
    /// For a subclass with listeners of its own.
    [[nodiscard]] virtual bool has_other_listeners() const { return false; }

    /// Makes a transfer by calling `access`, which uses an Initiator. Time passes in it if the
    /// transfer has to win the bus, or if a target blocks; that is charged here. The reply's waits
    /// include it, and the rest of them are left to blame_waits().
    template <typename Access>
    [[gnu::always_inline]] Initiator::Reply carry_out(Transfer::Kind kind, const Access& access) {
        const Cycles start = now();
        timeline_.block_on(causes_.bus_wait);
        unblamed_ = 0;
        Initiator::Reply reply = access();
        if (reply.waits != 0 || now() != start) {
            reply.waits = share_out(reply.waits, reply.bus_wait, now() - start);
        }
        count(kind);
        return reply;
    }

    /// For a transfer that is made without carry_out().
    [[gnu::always_inline]] void count(Transfer::Kind kind) {
        ++(kind == Transfer::Kind::fetch  ? fetches_
           : kind == Transfer::Kind::read ? reads_
                                          : writes_);
    }

    /// Of a stall for the latest transfer, passes as much as its waits explain to
    /// `spend(cycles, cause)`, and returns the rest. Each wait is blamed once.
    template <typename Spend>
    [[gnu::always_inline]] Cycles blame_waits(Cycles stall, const Spend& spend) {
        if (unblamed_ == 0) [[likely]] {
            return stall;
        }
        const Cycles blamed = std::min(stall, unblamed_);
        const Cycles for_bus = std::min(blamed, unblamed_bus_wait_);
        unblamed_ -= blamed;
        unblamed_bus_wait_ -= for_bus;
        if (for_bus != 0) {
            spend(for_bus, causes_.bus_wait);
        }
        spend(blamed - for_bus, causes_.wait_states);
        return stall - blamed;
    }

    /// Stalls the processor until a cycle. The transfer's waits are blamed before `cause` is.
    template <typename Cause>
    [[gnu::always_inline]] void stall_until(Cycles cycle, Cause cause) {
        if (cycle > now()) {
            if (unblamed_ != 0) [[unlikely]] {
                spend_waits(cycle - now());
            }
            timeline_.spend_until(cycle, cause);
        }
    }

    /// After a transfer with waits: how many of those not yet charged are other masters'.
    [[nodiscard]] Cycles unblamed_bus_wait() const { return unblamed_bus_wait_; }
    /// For a transfer that is made without the port.
    void expect_waits(Cycles waits) {
        unblamed_ = waits;
        unblamed_bus_wait_ = 0;
    }
    /// All the cycles that carry_out() and stall_until() have charged to waits.
    [[nodiscard]] Cycles waited() const { return waited_; }

private:
    void note_observers();
    Cycles share_out(Cycles waits, Cycles bus_wait, Cycles passed);
    void spend_waits(Cycles stall);

    Timeline& timeline_;
    Causes causes_;
    Cycles unblamed_ = 0;
    Cycles unblamed_bus_wait_ = 0; ///< the part of those; stale while there are none
    Cycles waited_ = 0;
    bool is_observed_ = false;
    ResetState waits_state_{unblamed_, unblamed_bus_wait_, waited_};
    WakeHook wake_hook_{[this] { note_observers(); }};

    Counter fetches_{"fetches"};
    Counter reads_{"reads"};
    Counter writes_{"writes"};
};

} // namespace callsim
