#pragma once

#include "callsim/bus/traffic.hpp"
#include "callsim/sim/counter.hpp"

#include <array>

namespace callsim {

struct CacheLine {
    static constexpr Address empty = never;

    Address address = empty;
    std::uint64_t stamp = 0; ///< of its fill or, under LRU, of its last use
    bool is_dirty = false;
    Traffic writer = Traffic::data;
};

/// What DMI is to a memory, this is to a first-level cache: an initiator serves its own hits
/// through it, with the same effect on the cache as a transfer. Anything else gives null, and takes
/// the socket.
class DirectCache {
public:
    /// Where a line was last found. It is only a guess, so nothing has to withdraw it.
    struct Hint {
        CacheLine* line;
        unsigned char* bytes;
    };

    bool is_open = false; ///< the cache's port keeps this up
    Hint* hints = nullptr;
    Address hint_mask = 0;
    int line_bits = 0;
    Address line_size = 0;
    std::uint64_t* stamps = nullptr; ///< null if a use does not renew a line
    std::array<Counter*, 4> hits{};  ///< by Traffic

    [[nodiscard]] Hint& hint_for(Address address) const {
        return hints[address >> line_bits & hint_mask];
    }

    /// With no effect on the cache.
    [[nodiscard]] const unsigned char* peek(Address address, unsigned size) const {
        const Hint* hint = holder_of(address, size);
        return hint != nullptr ? hint->bytes + (address - hint->line->address) : nullptr;
    }

    [[gnu::always_inline]] const unsigned char* read(Address address, unsigned size,
                                                     Traffic traffic) const {
        const Hint* hint = holder_of(address, size);
        return hint != nullptr ? use(*hint, address, traffic) : nullptr;
    }

    /// Only a dirty line is known to be writable, written back later, and in no code cache.
    [[gnu::always_inline]] unsigned char* write(Address address, unsigned size,
                                                Traffic traffic) const {
        const Hint* hint = holder_of(address, size);
        if (hint == nullptr || !hint->line->is_dirty) {
            return nullptr;
        }
        hint->line->writer = traffic;
        return use(*hint, address, traffic);
    }

private:
    [[nodiscard, gnu::always_inline]] const Hint* holder_of(Address address, unsigned size) const {
        if (!is_open) {
            return nullptr;
        }
        const Hint& hint = hint_for(address);
        const Address offset = address & (line_size - 1);
        const bool holds = hint.line->address == address - offset && offset + size <= line_size &&
                           address != CacheLine::empty;
        return holds ? &hint : nullptr;
    }

    [[gnu::always_inline]] unsigned char* use(const Hint& hint, Address address,
                                              Traffic traffic) const {
        ++*hits[static_cast<std::size_t>(traffic)];
        if (stamps != nullptr) {
            hint.line->stamp = ++*stamps;
        }
        return hint.bytes + (address & (line_size - 1));
    }
};

/// An ignorable extension of an initiator's first transfer, in which a processor's port offers its
/// caches. The offer is only for an initiator that is bound straight to the port, since a module in
/// between would miss the hits.
struct DirectCacheOffer : tlm::tlm_extension<DirectCacheOffer> {
    const tlm::tlm_fw_transport_if<>* bound_to = nullptr;

    // Filled in by the port.
    const DirectCache* code = nullptr;
    const DirectCache* data = nullptr;
    sc_core::sc_time hit_time;

    [[nodiscard]] tlm_extension_base* clone() const override { return new DirectCacheOffer; }
    void copy_from(const tlm_extension_base& /*other*/) override {}
};

} // namespace callsim
