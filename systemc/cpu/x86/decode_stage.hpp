#pragma once

#include "callsim/cpu/x86/prefetcher.hpp"
#include "callsim/sim/reset_state.hpp"

#include <utility>

namespace callsim::x86 {

/// An instruction, and the bytes that it was decoded from.
struct Decoded {
    Instruction instruction;
    __uint128_t bytes = 0;
    unsigned known_bytes = 0; ///< 0 in an unused entry
    std::string text{};       ///< only while someone watches
};

/// The second stage (D1): it takes a clock for each prefix, and one for the rest.
///
/// Its cache of decoded instructions saves the host's time and has no effect on the guest's. An
/// entry is used only if the queue holds its very bytes, so it notices a store by any master.
class DecodeStage : public sc_core::sc_module {
public:
    DecodeStage(const sc_core::sc_module_name& name, Mode mode, const Prefetcher& queue);

    [[nodiscard]] Address address() const { return address_; }
    [[nodiscard]] bool is_done() const { return held_ != nullptr && prefixes_left_ == 0; }
    /// Why it is not.
    [[nodiscard]] Cause delay() const { return held_ != nullptr ? Cause::prefix : Cause::fetch; }

    void restart(Address address) {
        address_ = address;
        held_ = nullptr;
    }

    /// Passes the finished instruction on. It stays valid until the next but one is decoded.
    const Decoded* hand_over() {
        address_ += held_->instruction.length;
        return std::exchange(held_, nullptr);
    }

    /// One clock.
    void step(Cycles now) {
        if (held_ != nullptr) {
            prefixes_left_ -= prefixes_left_ != 0 ? 1 : 0;
            return;
        }
        const unsigned arrived = queue_.bytes_from(address_, now);
        Decoded& entry = cache_[address_ % cache_entries];
        const bool hits = entry.known_bytes - 1 < arrived && matches(entry, entry.known_bytes);
        held_ = hits ? &entry : refill(entry, arrived);
        prefixes_left_ = held_ != nullptr ? held_->instruction.prefixes : 0;
    }

    void keep_texts();
    void show(Cycles now);

private:
    static constexpr std::size_t cache_entries = 1 << 14;

    [[nodiscard]] bool matches(const Decoded& entry, unsigned count) const {
        __uint128_t queued = 0;
        std::memcpy(&queued, queue_.at(address_), sizeof queued);
        return entry.instruction.address == address_ &&
               (queued ^ entry.bytes) << (128 - 8 * count) == 0;
    }
    const Decoded* refill(Decoded& entry, unsigned arrived);

    Mode mode_;
    const Prefetcher& queue_;
    Address address_ = 0;
    const Decoded* held_ = nullptr;
    unsigned prefixes_left_ = 0;
    bool keeps_texts_ = false;
    std::vector<Decoded> cache_;
    Decoded no_code_{.instruction = {.op = Op::no_code}, .text = "(no memory)"};
    ResetState state_{address_, held_, prefixes_left_};
    Probe instruction_probe_{"instruction", Probe::text, "The instruction in the decode stage"};
};

} // namespace callsim::x86
