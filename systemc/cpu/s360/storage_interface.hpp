#pragma once

#include "callsim/bus/initiator.hpp"
#include "callsim/cpu/s360/cause.hpp"
#include "callsim/cpu/s360/mover.hpp"
#include "callsim/sim/counter.hpp"
#include "callsim/sim/tap.hpp"
#include "callsim/sim/timeline.hpp"

namespace callsim::s360 {

/// The bus master for core storage, 4 bytes wide. An access has its data 2 cycles after it starts,
/// and the next can start 2 cycles later, when the cores have been rewritten. Meanwhile the
/// sequencer runs on. A payload holds bytes in address order, so a word's high byte comes first.
class StorageInterface : public sc_core::sc_module {
public:
    static constexpr Cycles access_time = 2;
    static constexpr Cycles cycle_time = 4;

    Initiator port;
    Tap<Transfer> transfers{"transfers"};

    StorageInterface(const sc_core::sc_module_name& name, Timeline& timeline);

    // Each stalls; wait states are blamed before `cause` is.
    void await_free(Cause cause) { stall_until(data_at_ + cycle_time - access_time, cause); }
    void await_data(Cause cause) { stall_until(data_at_, cause); }

    /// Starts to read the word at a word boundary. False if there is no storage there.
    [[gnu::always_inline]] bool read(Word address, Transfer::Kind kind, Cycles shown = cycle_time) {
        const bool is_fetch = kind == Transfer::Kind::fetch;
        const Cycles start = timeline_.now();
        const Initiator::Reply reply =
            launch([&] { return port.read(address, 4, is_fetch ? Traffic::code : Traffic::data); });
        data_ = __builtin_bswap32(static_cast<Word>(reply.data));
        ++(is_fetch ? fetches_ : reads_);
        if (is_observed_) [[unlikely]] {
            announce({start, shown, port.name(), kind, address, 4, data_});
        }
        return reply.ok;
    }

    /// Starts to write some bytes of a word, which lie in `word` as they will in storage.
    bool write(Word address, unsigned size, Word word, Cycles shown = cycle_time) {
        const Word leading = word << 8 * (address & 3);
        const Cycles start = timeline_.now();
        const Initiator::Reply reply = launch(
            [&] { return port.write(address, size, __builtin_bswap32(leading), Traffic::data); });
        data_ = word;
        ++writes_;
        if (is_observed_) [[unlikely]] {
            announce({start, shown, port.name(), Transfer::Kind::write, address, size,
                      leading >> (32 - 8 * size)});
        }
        return reply.ok;
    }

    // One storage cycle that reads a word and then rewrites a byte of it, holding the bus.
    bool read_for_update(Word address);
    bool rewrite(Word address, Word word);

    /// The storage data register, SDR.
    [[nodiscard]] Word data() const { return data_; }
    /// All the cycles that have been charged to wait states and to the bus.
    [[nodiscard]] Cycles waited() const { return waited_; }

private:
    template <typename Request>
    [[gnu::always_inline]] Initiator::Reply launch(const Request& request) {
        const Cycles start = timeline_.now();
        Initiator::Reply reply;
        timeline_.spend_on(Cause::bus_wait, [&] { reply = request(); });
        data_at_ = start + access_time;
        waits_left_ = bus_wait_left_ = 0;
        if (reply.waits != 0 || timeline_.now() != start) [[unlikely]] {
            add_waits(reply, timeline_.now() - start);
        }
        return reply;
    }

    void stall_until(Cycles cycle, Cause cause) {
        if (cycle > timeline_.now()) {
            if (waits_left_ + bus_wait_left_ != 0) [[unlikely]] {
                blame_waits(cycle);
            }
            timeline_.spend_until(cycle, cause);
        }
    }

    void start_of_simulation() override;
    void add_waits(const Initiator::Reply& reply, Cycles passed);
    void blame_waits(Cycles until);
    /// The transfer's length is without its waits.
    void announce(Transfer transfer);

    Timeline& timeline_;
    Word data_ = 0;
    Cycles data_at_ = Cycles{0} - (cycle_time - access_time); ///< wraps, so it is free at 0
    Cycles waits_left_ = 0;
    Cycles bus_wait_left_ = 0;
    Cycles waited_ = 0;
    bool is_observed_ = false;

    Counter fetches_{"fetches"};
    Counter reads_{"reads"};
    Counter writes_{"writes"};
    Probe kind_probe_{"kind", Probe::text};
    Probe address_probe_{"address", 32};
    Probe data_probe_{"data", 32};
};

} // namespace callsim::s360
