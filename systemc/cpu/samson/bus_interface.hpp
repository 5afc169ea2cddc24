#pragma once

#include "callsim/core/bus_master.hpp"
#include "callsim/cpu/samson/cause.hpp"
#include "callsim/cpu/samson/isa/formats.hpp"
#include "callsim/regstack/stack_set.hpp"

namespace callsim::samson {

/// The processor's bus master, which takes turns with the spill engines. It has one transfer under
/// way at most, and the sequencer may run on meanwhile.
class BusInterface : public BusMaster {
public:
    static constexpr Cycles shortest_transfer = 4;

    struct Request {
        Transfer::Kind kind;
        Word address;
        unsigned size;
        Traffic traffic;
        std::uint64_t data = 0;
    };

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
        const Cycles start = now();
        if (is_observed()) [[unlikely]] {
            probes_.begin(transfer_of(request, start));
        }
        const Initiator::Reply reply = carry_out(
            request.kind, [&]() __attribute__((always_inline)) {
                return request.kind == Transfer::Kind::write
                           ? port.write(request.address, request.size, request.data,
                                        request.traffic)
                           : port.read(request.address, request.size, request.traffic);
            });
        end_ = start + shortest_transfer + reply.waits;
        stacks_.occupy_bus(end_ - now());
        if (is_observed()) [[unlikely]] {
            announce(transfer_of(request, start), reply.data, reply.ok);
        }
        return reply;
    }

    /// Stalls until so many cycles of the transfer are left. Waits are blamed before `cause` is.
    void await_end(Cycles left, Cause cause) {
        if (end_ <= now() + left) {
            return;
        }
        const auto spend = [this](Cycles cycles, std::size_t on) { stacks_.spend(cycles, on); };
        stacks_.spend(blame_waits(end_ - left - now(), spend), cause);
    }

private:
    [[nodiscard]] static Transfer transfer_of(const Request& request, Cycles start) {
        return {start, 0, {}, request.kind, request.address, request.size, request.data};
    }
    void announce(Transfer transfer, std::uint64_t data, bool is_answered);

    regstack::StackSet& stacks_;
    Cycles end_ = 0;
    ResetState state_{end_};
    HandshakeProbes probes_{32, 64};
};

} // namespace callsim::samson
