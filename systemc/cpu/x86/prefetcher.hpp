#pragma once

#include "callsim/cpu/x86/bus_interface.hpp"
#include "callsim/cpu/x86/environment.hpp"
#include "callsim/sim/reset_state.hpp"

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
    void step(Address decoding) {
        if (wants_line(decoding)) {
            fetch_line();
        }
    }
    /// The same in two parts.
    [[nodiscard]] bool wants_line(Address decoding) const {
        return next_line_ - line_of(decoding) < queue_bytes && !has_failed_ && bus_.is_free();
    }
    void fetch_line();

    /// How many bytes from an address have arrived.
    [[nodiscard]] unsigned bytes_from(Address address, Cycles now) const {
        const Address end = now >= arrival_ ? next_line_ : next_line_ - line_bytes;
        return static_cast<unsigned>(
            std::max<std::int64_t>(static_cast<std::int64_t>(end - address), 0));
    }
    /// Sixteen bytes can be read here, whether or not they have arrived.
    [[nodiscard]] const std::uint8_t* at(Address address) const {
        return &queue_[address % queue_bytes];
    }

    /// While this stays the same, any line in the queue holds what it held when it was last there.
    [[nodiscard]] std::uint64_t code_version() const { return code_version_; }

    /// The first address that has not been fetched.
    [[nodiscard]] Address end() const { return next_line_; }
    /// Whether there is no memory there.
    [[nodiscard]] bool has_failed() const { return has_failed_; }

    void show(Cycles now, Address decoding) { queued_probe_.set(now, bytes_from(decoding, now)); }

private:
    using Line = std::array<std::uint8_t, line_bytes>;
    static constexpr std::size_t seen_lines = 1 << 12;

    struct SeenLine {
        Address address = never;
        Line bytes{};
    };

    static Address line_of(Address address) { return address - address % line_bytes; }

    void fetch_over_bus();
    void take_line(const std::uint8_t* bytes, Cycles last);

    BusInterface& bus_;
    const Protection& protection_;
    /// A ring, which is repeated after its end.
    std::array<std::uint8_t, queue_bytes + queue_bytes> queue_{};
    Address next_line_ = 0;
    Cycles arrival_ = 0; ///< of the line before it
    bool is_restarting_ = false;
    bool has_failed_ = false;
    std::uint64_t code_version_ = 0;
    std::vector<SeenLine> seen_{seen_lines}; ///< by address
    ResetState state_{next_line_, arrival_, is_restarting_, has_failed_};
    Probe queued_probe_{"queued", 6, "The bytes of code that have arrived in the queue"};
};

} // namespace callsim::x86
