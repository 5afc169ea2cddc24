#pragma once

#include "callsim/bus/initiator.hpp"
#include "callsim/cpu/samson/cause.hpp"
#include "callsim/cpu/samson/isa/formats.hpp"
#include "callsim/regstack/stack_set.hpp"

namespace callsim::samson {

/// The processor's bus master, which takes turns with the spill engines. It has one transfer under
/// way at most, and the sequencer may run on meanwhile.
class BusInterface : public sc_core::sc_module {
public:
    static constexpr Cycles shortest_transfer = 4;

    struct Request {
        Transfer::Kind kind;
        Word address;
        unsigned size;
        Traffic traffic;
        std::uint64_t data = 0;
    };

    Initiator port;
    Tap<Transfer> transfers{"transfers"};

    BusInterface(const sc_core::sc_module_name& name, Timeline& timeline,
                 regstack::StackSet& stacks);

    [[nodiscard]] bool is_free() const { return stacks_.is_bus_free(); }

    /// Waits until a transfer can start. Only a fetch is ever left under way.
    void acquire() {
        await_end(0, Cause::fetch);
        stacks_.wait_for_bus();
    }

    /// Starts a transfer on the free bus, and returns its reply at once.
    [[gnu::always_inline]] Initiator::Reply launch(const Request& request) {
        const Cycles start = timeline_.now();
        Initiator::Reply reply;
        timeline_.spend_on(Cause::bus_wait, [&] {
            reply = request.kind == Transfer::Kind::write
                        ? port.write(request.address, request.size, request.data, request.traffic)
                        : port.read(request.address, request.size, request.traffic);
        });
        end_ = start + shortest_transfer;
        unblamed_waits_ = unblamed_bus_wait_ = 0;
        if (reply.waits != 0 || timeline_.now() != start) {
            add_waits(reply, timeline_.now() - start);
        }
        stacks_.occupy_bus(end_ - timeline_.now());
        ++counter_of(request.kind);
        if (is_observed_) [[unlikely]] {
            announce(request, reply.data, start);
        }
        return reply;
    }

    /// Stalls until so many cycles of the transfer are left. Waits are blamed before `cause` is.
    void await_end(Cycles left, Cause cause) {
        if (end_ <= timeline_.now() + left) {
            return;
        }
        Cycles stall = end_ - left - timeline_.now();
        if (unblamed_waits_ + unblamed_bus_wait_ != 0) {
            stall -= blame(unblamed_bus_wait_, stall, Cause::bus_wait);
            stall -= blame(unblamed_waits_, stall, Cause::wait_states);
        }
        stacks_.spend(stall, cause);
    }

private:
    Counter& counter_of(Transfer::Kind kind) {
        return kind == Transfer::Kind::fetch  ? fetches_
               : kind == Transfer::Kind::read ? reads_
                                              : writes_;
    }
    void start_of_simulation() override;
    void add_waits(const Initiator::Reply& reply, Cycles passed);
    Cycles blame(Cycles& unblamed, Cycles stall, Cause cause);
    void announce(const Request& request, std::uint64_t data, Cycles start);

    Timeline& timeline_;
    regstack::StackSet& stacks_;
    Cycles end_ = 0;
    Cycles unblamed_waits_ = 0;
    Cycles unblamed_bus_wait_ = 0;
    bool is_observed_ = false;

    Counter fetches_{"fetches"};
    Counter reads_{"reads"};
    Counter writes_{"writes"};
    Probe kind_probe_{"kind", Probe::text};
    Probe address_probe_{"address", 32};
    Probe data_probe_{"data", 64};
};

} // namespace callsim::samson
