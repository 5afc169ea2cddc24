#pragma once

#include "callsim/cpu/x86/prefetcher.hpp"
#include "callsim/sim/reset_state.hpp"

#include <utility>

namespace callsim::x86 {

/// What can hold an instruction up in the address stage, a bit each.
struct Hazards {
    using Set = std::uint64_t;

    static constexpr Set address_registers = 0xFFFF;
    static constexpr Set index = 1 << 16;
    static constexpr Set displacement_immediate = 1 << 17;
    static constexpr unsigned first_partial_register = 32;
    static constexpr Set partial_registers = Set{0xFFFF} << first_partial_register;

    /// Those that need no other instruction.
    static constexpr Set own = index | displacement_immediate;
};

class Datapath;
using Routine = void (*)(Datapath&, const Instruction&);

/// An instruction, and the bytes that it was decoded from.
struct alignas(64) Decoded {
    Instruction instruction;
    __uint128_t bytes = 0;
    unsigned known_bytes = 0;           ///< 0 in an unused entry
    std::uint64_t code_version = never; ///< the queue's, when it last held those bytes
    const Decoded* successor = nullptr; ///< the entry for the address after it
    Hazards::Set fears = 0;             ///< the hazards that would hold it up
    Hazards::Set leaves = Hazards::own; ///< those that the next instruction meets
    Routine copy = nullptr;             ///< of its routine, if there is one for its form
    std::string text{};                 ///< only while someone watches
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
        expected_ = &entries_[places_[address % cache_entries]];
    }

    /// Passes the finished instruction on. It stays valid until the next but one is decoded.
    const Decoded* hand_over() {
        address_ += held_->instruction.length;
        expected_ = held_->successor;
        return std::exchange(held_, nullptr);
    }

    /// One clock.
    void step(Cycles now);
    /// The same, unless bytes have to be compared or decoded: then it is false, and does nothing.
    [[gnu::always_inline]] bool step_if_known(Cycles now) {
        if (held_ != nullptr) {
            prefixes_left_ -= prefixes_left_ != 0 ? 1 : 0;
            return true;
        }
        const Decoded& entry = *expected_;
        const std::int64_t arrived = queue_.lead_over(address_, now);
        if (arrived <= 0) {
            return !queue_.has_failed();
        }
        if (arrived < entry.known_bytes || entry.instruction.address != address_ ||
            entry.code_version != queue_.code_version()) [[unlikely]] {
            return false;
        }
        held_ = &entry;
        prefixes_left_ = entry.instruction.prefixes;
        return true;
    }

    /// Call before the first clock.
    void find_copies_with(std::function<Routine(const Instruction&)> finder) {
        find_copy_ = std::move(finder);
    }
    void keep_texts();
    void show(Cycles now);

private:
    static constexpr std::size_t cache_entries = 1 << 14;

    [[nodiscard]] bool matches(const Decoded& entry, unsigned count) const;
    Decoded& entry_for(Address address);
    const Decoded* refill(unsigned arrived);

    Mode mode_;
    const Prefetcher& queue_;
    Address address_ = 0;
    const Decoded* held_ = nullptr;
    unsigned prefixes_left_ = 0;
    bool keeps_texts_ = false;
    std::function<Routine(const Instruction&)> find_copy_;
    /// They lie in the order of their first use, which suits the host's cache. The first is unused.
    std::vector<Decoded> entries_{1};
    std::array<std::uint16_t, cache_entries> places_{}; ///< by address
    const Decoded* expected_ = nullptr; ///< where the instruction at the address may be
    Decoded no_code_{.instruction = {.op = Op::no_code}, .text = "(no memory)"};
    ResetState state_{address_, held_, prefixes_left_};
    Probe instruction_probe_{"instruction", Probe::text, "The instruction in the decode stage"};
};

} // namespace callsim::x86
