#pragma once

#include "callsim/bus/direct_cache.hpp"
#include "callsim/bus/payload.hpp"
#include "callsim/bus/traffic.hpp"
#include "callsim/sim/run_ahead.hpp"

#include <bit>
#include <cstring>
#include <optional>
#include <span>
#include <string>

namespace callsim {

static_assert(std::endian::native == std::endian::little, "values are copied as bytes");

/// A master's end of a TLM-2.0 socket. It makes one transfer at a time, at the master's local
/// time, through one reused payload, or through DMI or a DirectCache where a target grants it.
///
/// A payload holds bytes in address order. Values here are little-endian, of up to 8 bytes; a
/// big-endian processor swaps them itself.
///
/// A transfer ends at its start plus the shortest transfer plus the reply's waits. Where it had to
/// win the bus, or a target blocked, local time has moved on inside the call, and the caller must
/// charge those cycles, as BusMaster::carry_out does.
class Initiator : private tlm::tlm_bw_transport_if<> {
public:
    struct Reply {
        std::uint64_t data = 0;
        Cycles waits = 0; ///< what the target added to the master's shortest transfer
        bool ok = true;
        Cycles bus_wait = 0; ///< those of the waits in which others had the bus
    };

    /// How long the master's transfers hold the bus when nothing adds waits.
    struct Shortest {
        Cycles read;
        Cycles write;
    };

    tlm::tlm_initiator_socket<> socket{"socket"};

    /// A member of the module that owns the socket.
    Initiator(std::string name, RunAhead& clock, Shortest shortest = {1, 1});

    [[nodiscard]] const std::string& name() const { return name_; }

    [[gnu::always_inline]] Reply read(Address address, unsigned size, Traffic traffic) {
        if (readable_.holds(address, size)) [[likely]] {
            return {load(readable_.at(address), size), readable_.waits};
        }
        if (const unsigned char* held = read_in_cache(address, size, traffic)) {
            return {load(held, size), hit_waits_};
        }
        return transport(tlm::TLM_READ_COMMAND, address, size, 0, traffic);
    }

    [[gnu::always_inline]] Reply write(Address address, unsigned size, std::uint64_t data,
                                       Traffic traffic) {
        if (writable_.holds(address, size)) [[likely]] {
            store(writable_.at(address), size, data);
            return {data, writable_.waits};
        }
        if (unsigned char* held = write_in_cache(address, size, traffic)) {
            store(held, size, data);
            return {data, hit_waits_};
        }
        return transport(tlm::TLM_WRITE_COMMAND, address, size, data, traffic);
    }

    /// A read of any length, such as a line of code. The reply has no data.
    [[gnu::always_inline]] Reply read_block(Address address, std::span<unsigned char> bytes,
                                            Traffic traffic) {
        const auto size = static_cast<unsigned>(bytes.size());
        if (readable_.holds(address, size)) [[likely]] {
            std::memcpy(bytes.data(), readable_.at(address), size);
            return {0, readable_.waits};
        }
        if (const unsigned char* held = read_in_cache(address, size, traffic)) {
            std::memcpy(bytes.data(), held, size);
            return {0, hit_waits_};
        }
        return transport(tlm::TLM_READ_COMMAND, address, bytes, traffic);
    }

    /// Where the bytes lie, if DMI or a hit reaches them with no waits. That counts as the access,
    /// which the caller completes with a copy. Null means that nothing was done.
    [[gnu::always_inline]] const unsigned char* read_at_once(Address address, unsigned size,
                                                             Traffic traffic) {
        if (readable_.holds(address, size)) [[likely]] {
            return readable_.waits == 0 ? readable_.at(address) : nullptr;
        }
        return hit_waits_ == 0 ? cache_for(traffic).read(address, size, traffic) : nullptr;
    }
    [[gnu::always_inline]] unsigned char* write_at_once(Address address, unsigned size,
                                                        Traffic traffic) {
        if (writable_.holds(address, size)) [[likely]] {
            return writable_.waits == 0 ? writable_.at(address) : nullptr;
        }
        return hit_waits_ == 0 ? data_cache_->write(address, size, traffic) : nullptr;
    }

    /// Such copies, of up to 8 bytes.
    [[gnu::always_inline]] static std::uint64_t load(const unsigned char* bytes, unsigned size) {
        std::uint64_t data = 0;
        with_known(
            size, [&](unsigned known) __attribute__((always_inline)) {
                std::uint64_t loaded = 0;
                std::memcpy(&loaded, bytes, known);
                data = loaded;
            });
        return data;
    }
    [[gnu::always_inline]] static void store(unsigned char* bytes, unsigned size,
                                             std::uint64_t data) {
        with_known(
            size, [&](unsigned known) __attribute__((always_inline)) {
                const std::uint64_t stored = data;
                std::memcpy(bytes, &stored, known);
            });
    }

    /// A transfer of any length, never through DMI. The reply has no data.
    Reply transfer(tlm::tlm_command command, Address address, std::span<unsigned char> bytes,
                   Traffic traffic);

    /// Whether a read keeps the bus for the write that follows it.
    void lock_reads(bool locks) { locks_reads_ = locks; }

    /// Makes all transfers atomic together, from a read of an operand of so many bytes until
    /// unlock().
    void lock(unsigned bytes) { tagged_.traffic.locked_bytes = bytes; }
    /// Ends a lock of either kind, if there is one.
    void unlock();

    /// Reads without time or side effect.
    std::optional<std::uint64_t> peek(Address address, unsigned size) {
        if (readable_.holds(address, size)) {
            return load(readable_.at(address), size);
        }
        return peek_below(address, size);
    }

private:
    struct Window {
        Address start = 0;
        Address size = 0;
        unsigned char* bytes = nullptr;
        Cycles waits = 0;

        [[nodiscard]] bool holds(Address address, unsigned length) const {
            return address - start < size && address - start + length <= size;
        }
        [[nodiscard]] unsigned char* at(Address address) const { return bytes + (address - start); }
    };

    // A copy of a length that is known only at run time would be a call, and a slow one.
    template <typename Action>
    [[gnu::always_inline]] static void with_known(unsigned size, const Action& action) {
        size == 4   ? action(4)
        : size == 8 ? action(8)
        : size == 1 ? action(1)
        : size == 2 ? action(2)
                    : action(size);
    }

    [[nodiscard]] const DirectCache& cache_for(Traffic traffic) const {
        return *(traffic == Traffic::code ? code_cache_ : data_cache_);
    }

    // Not inline, since a processor has very many accesses in its code.
    const unsigned char* read_in_cache(Address address, unsigned size, Traffic traffic);
    unsigned char* write_in_cache(Address address, unsigned size, Traffic traffic);
    std::optional<std::uint64_t> peek_below(Address address, unsigned size);
    Reply transport(tlm::tlm_command command, Address address, std::span<unsigned char> bytes,
                    Traffic traffic);
    Reply transport(tlm::tlm_command command, Address address, unsigned size, std::uint64_t data,
                    Traffic traffic);
    void request_dmi(Address address);
    Reply transfer_asking_for_caches(tlm::tlm_command command, Address address,
                                     std::span<unsigned char> bytes, Traffic traffic);
    void convert_bus_cycles();

    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    void invalidate_direct_mem_ptr(sc_dt::uint64 start, sc_dt::uint64 end) override;

    Window readable_;
    Window writable_;
    const DirectCache* code_cache_;
    const DirectCache* data_cache_;
    Cycles hit_waits_ = 0;
    RunAhead& clock_;
    Shortest shortest_;
    bool locks_reads_ = false;
    bool has_asked_for_caches_ = false;
    std::string name_;
    TaggedPayload tagged_;
};

/// Ends a lock that the calling thread holds, with no further transfer. It takes no time.
void send_unlock(tlm::tlm_fw_transport_if<>& bus, std::string_view initiator,
                 sc_core::sc_time delay);

} // namespace callsim
