#pragma once

#include "callsim/core/bus_master.hpp"
#include "callsim/cpu/s360/cause.hpp"
#include "callsim/cpu/s360/mover.hpp"
#include "callsim/cpu/s360/storage_probes.hpp"

namespace callsim::s360 {

/// The bus master for core storage, 4 bytes wide. An access has its data 2 cycles after it starts,
/// and the next can start 2 cycles later, when the cores have been rewritten. Meanwhile the
/// sequencer runs on. A payload holds bytes in address order, so a word's high byte comes first.
class StorageInterface : public BusMaster {
public:
    static constexpr Cycles access_time = 2;
    static constexpr Cycles cycle_time = 4;

    StorageInterface(const sc_core::sc_module_name& name, Timeline& timeline);

    // Each stalls; wait states are blamed before `cause` is.
    void await_free(Cause cause) { stall_until(data_at_ + cycle_time - access_time, cause); }
    void await_data(Cause cause) { stall_until(data_at_, cause); }

    /// Starts to read the word at a word boundary. False if there is no storage there.
    [[gnu::always_inline]] bool read(Word address, Transfer::Kind kind, Cycles shown = cycle_time) {
        const bool is_fetch = kind == Transfer::Kind::fetch;
        const Cycles start = now();
        if (is_observed()) [[unlikely]] {
            probes_.begin({start, 0, {}, kind, address, 4, 0}, 0);
        }
        const Initiator::Reply reply = launch(
            kind, [&]() __attribute__((always_inline)) {
                return port.read(address, 4, is_fetch ? Traffic::code : Traffic::data);
            });
        data_ = __builtin_bswap32(static_cast<Word>(reply.data));
        if (is_observed()) [[unlikely]] {
            announce({start, shown, port.name(), kind, address, 4, data_}, reply.ok);
        }
        return reply.ok;
    }

    /// Starts to write some bytes of a word, which lie in `word` as they will in storage.
    bool write(Word address, unsigned size, Word word, Cycles shown = cycle_time) {
        const Word leading = word << 8 * (address & 3);
        const Word bytes = leading >> (32 - 8 * size);
        const Cycles start = now();
        if (is_observed()) [[unlikely]] {
            probes_.begin({start, 0, {}, Transfer::Kind::write, address, size, bytes}, word);
        }
        const Initiator::Reply reply = launch(
            Transfer::Kind::write, [&]() __attribute__((always_inline)) {
                return port.write(address, size, __builtin_bswap32(leading), Traffic::data);
            });
        data_ = word;
        if (is_observed()) [[unlikely]] {
            announce({start, shown, port.name(), Transfer::Kind::write, address, size, bytes},
                     reply.ok);
        }
        return reply.ok;
    }

    // One storage cycle that reads a word and then rewrites a byte of it, holding the bus.
    bool read_for_update(Word address);
    bool rewrite(Word address, Word word);

    /// The storage data register, SDR.
    [[nodiscard]] Word data() const { return data_; }
    /// The first cycle in which it holds the latest read's word.
    [[nodiscard]] Cycles data_at() const { return data_at_; }
    [[nodiscard]] bool has_data() const { return data_at_ <= now(); }
    [[nodiscard]] bool is_free() const { return data_at_ + cycle_time - access_time <= now(); }
    using BusMaster::waited;

private:
    template <typename Request>
    [[gnu::always_inline]] Initiator::Reply launch(Transfer::Kind kind, const Request& request) {
        const Cycles start = now();
        const Initiator::Reply reply = carry_out(kind, request);
        data_at_ = start + access_time + reply.waits;
        return reply;
    }

    /// The transfer's length is without its waits.
    void announce(Transfer transfer, bool is_answered);

    Word data_ = 0;
    Cycles data_at_ = Cycles{0} - (cycle_time - access_time); ///< wraps, so it is free at 0
    ResetState state_{data_, data_at_};
    StorageProbes probes_;
};

} // namespace callsim::s360
