#pragma once

#include "callsim/cpu/x86/prefetcher.hpp"
#include "callsim/sim/reset_state.hpp"

#include <utility>

namespace callsim::x86 {

/// For a set of causes, a bit each.
constexpr unsigned bit_if(bool applies, Cause cause) {
    return unsigned{applies} << static_cast<unsigned>(cause);
}

/// An instruction, and the bytes that it was decoded from.
struct alignas(64) Decoded {
    Instruction instruction;
    __uint128_t bytes = 0;
    unsigned known_bytes = 0; ///< 0 in an unused entry
    unsigned penalties = 0;   ///< a bit for each Cause that costs it a clock wherever it stands
    std::uint64_t code_version = 0; ///< the queue's, when it last held those bytes
    std::string text{};             ///< only while someone watches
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
        if (!step_if_known(now)) {
            decode_afresh(now);
        }
    }
    /// The same in two parts. The first is false, and does nothing, if the second is needed.
    [[gnu::always_inline]] bool step_if_known(Cycles now) {
        if (held_ != nullptr) {
            prefixes_left_ -= prefixes_left_ != 0 ? 1 : 0;
            return true;
        }
        const unsigned arrived = queue_.bytes_from(address_, now);
        const Decoded& entry = entries_[places_[address_ % cache_entries]];
        if (entry.known_bytes - 1 >= arrived || entry.instruction.address != address_ ||
            entry.code_version != queue_.code_version()) {
            return arrived == 0 && !queue_.has_failed();
        }
        held_ = &entry;

        prefixes_left_ = entry.instruction.prefixes;
        return true;
    }
    void decode_afresh(Cycles now);

    void keep_texts();
    void show(Cycles now);

private:
    static constexpr std::size_t cache_entries = 1 << 14;

    [[nodiscard]] bool matches(const Decoded& entry, unsigned count) const;
    const Decoded* refill(unsigned arrived);

    Mode mode_;
    const Prefetcher& queue_;
    Address address_ = 0;
    const Decoded* held_ = nullptr;
    unsigned prefixes_left_ = 0;
    bool keeps_texts_ = false;
    /// They lie in the order of their first use, which suits the host's cache. The first is unused.
    std::vector<Decoded> entries_{1};
    std::array<std::uint16_t, cache_entries> places_{}; ///< by address
    Decoded no_code_{.instruction = {.op = Op::no_code}, .text = "(no memory)"};
    ResetState state_{address_, held_, prefixes_left_};
    Probe instruction_probe_{"instruction", Probe::text, "The instruction in the decode stage"};
};

} // namespace callsim::x86
