#pragma once

#include "callsim/core/bus_master.hpp"
#include "callsim/cpu/x86/cause.hpp"
#include "callsim/cpu/x86/isa/instruction.hpp"

namespace callsim::x86 {

inline constexpr unsigned line_bytes = 16;

/// The ports for data and for code. Memory that answers at once serves both in one clock, as the
/// i486's counts assume of its cache; a transfer that waits keeps the other port waiting too.
class BusInterface : public BusMaster {
public:
    struct Reply {
        Word data;
        bool ok;
        Cycles last;     ///< the transfer's last clock
        Cycles bus_wait; ///< those of the clocks before it in which others have the bus
    };

    Initiator& data = port;

    BusInterface(const sc_core::sc_module_name& name, Timeline& timeline);

    using BusMaster::now;
    [[nodiscard]] Initiator& code() { return code_.port; }
    [[nodiscard]] bool is_free() const { return now() >= free_from_; }

    // Each starts a transfer on the free bus, and returns its reply at once.

    [[gnu::always_inline]] Reply read(Address address, unsigned size, Traffic traffic) {
        return launch(
            Transfer::Kind::read, address, size,
            0, [&]() __attribute__((always_inline)) { return port.read(address, size, traffic); });
    }

    [[gnu::always_inline]] Reply write(Address address, unsigned size, Word value,
                                       Traffic traffic) {
        return launch(
            Transfer::Kind::write, address, size, value, [&]() __attribute__((always_inline)) {
                return port.write(address, size, value, traffic);
            });
    }

    [[gnu::always_inline]] Reply fetch(Address address, std::span<std::uint8_t, line_bytes> line) {
        return launch(
            Transfer::Kind::fetch, address, line_bytes, 0, [&]() __attribute__((always_inline)) {
                Initiator::Reply reply = code_.port.read_block(address, line, Traffic::code);
                std::memcpy(&reply.data, line.data(), sizeof reply.data);
                return reply;
            });
    }

    // Each counts a transfer that needs only a copy, and says where its bytes lie. Null means that
    // nothing was done, since the transfer has to wait or somebody watches it.

    [[gnu::always_inline]] const unsigned char* read_at_once(Address address, unsigned size,
                                                             Traffic traffic) {
        return is_quiet() ? counted(Transfer::Kind::read, port.read_at_once(address, size, traffic))
                          : nullptr;
    }
    [[gnu::always_inline]] unsigned char* write_at_once(Address address, unsigned size,
                                                        Traffic traffic) {
        return is_quiet()
                   ? counted(Transfer::Kind::write, port.write_at_once(address, size, traffic))
                   : nullptr;
    }
    [[gnu::always_inline]] const unsigned char* fetch_at_once(Address address) {
        return is_quiet() ? counted(Transfer::Kind::fetch,
                                    code_.port.read_at_once(address, line_bytes, Traffic::code))
                          : nullptr;
    }

private:
    [[nodiscard]] bool is_quiet() const { return !is_observed() && is_free(); }

    template <typename Byte>
    [[gnu::always_inline]] Byte* counted(Transfer::Kind kind, Byte* bytes) {
        if (bytes != nullptr) {
            count(kind);
        }
        return bytes;
    }

    struct CodePort : sc_core::sc_module {
        Initiator port;
        HandshakeProbes probes{64, 64};

        CodePort(const sc_core::sc_module_name& name, RunAhead& clock)
            : sc_module{name}, port{"prefetch", clock} {}
    };

    template <typename Access>
    [[gnu::always_inline]] Reply launch(Transfer::Kind kind, Address address, unsigned size,
                                        Word written, const Access& access) {
        const Cycles start = now();
        if (is_observed()) [[unlikely]] {
            probes_for(kind).begin({start, 0, {}, kind, address, size, written});
        }
        const Initiator::Reply answer = carry_out(kind, access);
        Reply reply{answer.data, answer.ok, start, 0};
        if (answer.waits != 0) {
            reply.last += answer.waits;
            reply.bus_wait = unblamed_bus_wait();
            free_from_ = reply.last + 1;
        }
        if (is_observed()) [[unlikely]] {
            announce({start, reply.last + 1 - start, {}, kind, address, size, reply.data},
                     reply.ok);
        }
        return reply;
    }

    HandshakeProbes& probes_for(Transfer::Kind kind) {
        return kind == Transfer::Kind::fetch ? code_.probes : probes_;
    }
    void announce(Transfer transfer, bool is_answered);

    CodePort code_;
    HandshakeProbes probes_{64, 64};
    Cycles free_from_ = 0;
    ResetState state_{free_from_};
};

} // namespace callsim::x86
