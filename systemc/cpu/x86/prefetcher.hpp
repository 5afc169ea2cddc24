#pragma once

#include "callsim/cpu/x86/bus_interface.hpp"
#include "callsim/cpu/x86/environment.hpp"
#include "callsim/sim/reset_state.hpp"

#include <utility>

namespace callsim::x86 {

/// The first stage: it keeps a queue of two 16-byte lines ahead of the decoder.
class Prefetcher : public sc_core::sc_module {
public:
    static constexpr unsigned queue_bytes = 2 * line_bytes;

    Prefetcher(const sc_core::sc_module_name& name, BusInterface& bus, const Protection& protection)
        : sc_module{name}, bus_{bus}, protection_{protection} {}

    /// Empties the queue.
    void restart(Address address) {
        next_line_ = line_of(address);
        is_restarting_ = true;
        has_failed_ = false;
        arrival_ = 0;
    }

    /// One clock, with the decoder at an address.
    void step(Address decoding);
    /// The same, unless the line has to wait, or somebody watches the bus: then it is false, and
    /// does nothing.
    [[gnu::always_inline]] bool step_at_once(Address decoding) {
        if (!wants_line(decoding)) {
            return true;
        }
        const std::uint8_t* bytes =
            next_line_ >= protection_.lowest_address ? bus_.fetch_at_once(next_line_) : nullptr;
        if (bytes != nullptr) [[likely]] {
            take_line(bytes, bus_.now());
        }
        return bytes != nullptr;
    }
    [[nodiscard]] bool has_room(Address decoding) const {
        return next_line_ - line_of(decoding) < queue_bytes;
    }

    /// How far the bytes that have arrived reach beyond an address; it can be negative.
    [[nodiscard]] std::int64_t lead_over(Address address, Cycles now) const {
        return static_cast<std::int64_t>((now >= arrival_ ? next_line_ : next_line_ - line_bytes) -
                                         address);
    }
    /// How many bytes from an address have arrived.
    [[nodiscard]] unsigned bytes_from(Address address, Cycles now) const {
        return static_cast<unsigned>(std::max<std::int64_t>(lead_over(address, now), 0));
    }
    /// Sixteen bytes can be read here, whether or not they have arrived.
    [[nodiscard]] const std::uint8_t* at(Address address) const {
        return &ring_[address % ring_bytes];
    }

    /// While this stays the same, any line in the queue holds what it held when it was last there.
    [[nodiscard]] std::uint64_t code_version() const { return code_version_; }

    /// The first address that has not been fetched.
    [[nodiscard]] Address end() const { return next_line_; }
    /// Whether there is no memory there.
    [[nodiscard]] bool has_failed() const { return has_failed_; }

    void show(Cycles now, Address decoding) { queued_probe_.set(now, bytes_from(decoding, now)); }

private:
    static constexpr std::size_t ring_bytes = 1 << 16;

    static Address line_of(Address address) { return address - address % line_bytes; }

    [[nodiscard]] bool wants_line(Address decoding) const {
        return has_room(decoding) && !has_failed_ && bus_.is_free();
    }

    [[gnu::always_inline]] void take_line(const std::uint8_t* bytes, Cycles last) {
        const std::size_t place = next_line_ % ring_bytes;
        __uint128_t line = 0;
        std::memcpy(&line, bytes, line_bytes);
        if (std::memcmp(&ring_[place], &line, line_bytes) != 0) [[unlikely]] {
            std::memcpy(&ring_[place], &line, line_bytes);
            std::memcpy(&ring_[ring_bytes], ring_.data(), line_bytes);
            ++code_version_;
        }
        next_line_ += line_bytes;
        // A running decoder takes a line as it arrives; one that was flushed starts a clock later.
        arrival_ = last + (std::exchange(is_restarting_, false) ? 1 : 0);
    }

    BusInterface& bus_;
    const Protection& protection_;
    Address next_line_ = 0;
    Cycles arrival_ = 0; ///< of the line before it
    bool is_restarting_ = false;
    bool has_failed_ = false;
    std::uint64_t code_version_ = 0;
    /// The queue is two lines of this ring, whose first line is repeated after its end. The rest
    /// keep what they held, to tell whether code has changed.
    std::array<std::uint8_t, ring_bytes + line_bytes> ring_{};
    ResetState state_{next_line_, arrival_, is_restarting_, has_failed_};
    Probe queued_probe_{"queued", 6, "The bytes of code that have arrived in the queue"};
};

} // namespace callsim::x86
