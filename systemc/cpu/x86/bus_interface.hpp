#pragma once

#include "callsim/bus/initiator.hpp"
#include "callsim/cpu/x86/cause.hpp"
#include "callsim/cpu/x86/isa/instruction.hpp"
#include "callsim/sim/counter.hpp"
#include "callsim/sim/probe.hpp"
#include "callsim/sim/tap.hpp"
#include "callsim/sim/timeline.hpp"

namespace callsim::x86 {

inline constexpr unsigned line_bytes = 16;

/// The ports for data and for code. Memory that answers at once serves both in one clock, as the
/// i486's counts assume of its cache; a transfer that waits keeps the other port waiting too.
class BusInterface : public sc_core::sc_module {
public:
    struct Reply {
        Word data;
        bool ok;
        Cycles last;     ///< the transfer's last clock
        Cycles bus_wait; ///< those of the clocks before it in which others have the bus
    };

    Initiator data;
    Tap<Transfer> transfers{"transfers"};

    BusInterface(const sc_core::sc_module_name& name, Timeline& timeline);

    [[nodiscard]] Initiator& code() { return code_.port; }
    [[nodiscard]] bool is_free() const { return timeline_.now() >= free_from_; }

    // Each starts a transfer on the free bus, and returns its reply at once.

    [[gnu::always_inline]] Reply read(Address address, unsigned size, Traffic traffic) {
        ++reads_;
        return launch(Transfer::Kind::read, address, size,
                      [&] { return data.read(address, size, traffic); });
    }

    [[gnu::always_inline]] Reply write(Address address, unsigned size, Word value,
                                       Traffic traffic) {
        ++writes_;
        return launch(Transfer::Kind::write, address, size,
                      [&] { return data.write(address, size, value, traffic); });
    }

    [[gnu::always_inline]] Reply fetch(Address address, std::span<std::uint8_t, line_bytes> line) {
        ++fetches_;
        return launch(Transfer::Kind::fetch, address, line_bytes, [&] {
            Initiator::Reply reply = code_.port.read_block(address, line, Traffic::code);
            std::memcpy(&reply.data, line.data(), sizeof reply.data);
            return reply;
        });
    }

private:
    /// What shows of one port.
    struct Pins {
        Probe kind{"kind", Probe::text};
        Probe address{"address", 64};
        Probe value{"data", 64};
    };

    struct CodePort : sc_core::sc_module {
        Initiator port;
        Pins pins;

        CodePort(const sc_core::sc_module_name& name, RunAhead& clock)
            : sc_module{name}, port{"prefetch", clock} {}
    };

    template <typename Access>
    [[gnu::always_inline]] Reply launch(Transfer::Kind kind, Address address, unsigned size,
                                        const Access& access) {
        const Cycles start = timeline_.now();
        Initiator::Reply answer;
        timeline_.spend_on(Cause::bus_wait, [&] { answer = access(); });
        Reply reply{answer.data, answer.ok, start, 0};
        if (answer.waits != 0 || timeline_.now() != start) {
            add_waits(reply, answer);
        }
        if (is_observed_) [[unlikely]] {
            announce({start, reply.last + 1 - start, {}, kind, address, size, reply.data});
        }
        return reply;
    }

    void start_of_simulation() override;
    void add_waits(Reply& reply, const Initiator::Reply& answer);
    void announce(Transfer transfer);

    Timeline& timeline_;
    CodePort code_;
    Pins pins_;
    Cycles free_from_ = 0;
    bool is_observed_ = false;

    Counter fetches_{"fetches"};
    Counter reads_{"reads"};
    Counter writes_{"writes"};
};

} // namespace callsim::x86
