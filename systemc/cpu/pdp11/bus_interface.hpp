#pragma once

#include "callsim/core/bus_master.hpp"
#include "callsim/cpu/pdp11/cause.hpp"
#include "callsim/cpu/pdp11/isa/instructions.hpp"
#include "callsim/cpu/pdp11/qbus_probes.hpp"

namespace callsim::pdp11 {

/// One assertion of SYNC, or an interrupt acknowledge.
struct BusCycle {
    enum class Kind : std::uint8_t { fetch, read, write, modify, acknowledge };

    Kind kind = Kind::fetch;
    bool is_byte = false;
    bool timed_out = false;
    Traffic traffic = Traffic::code;
    Word address = 0;
    Word read = 0;    ///< always a whole word: the VM1 has no byte read
    Word written = 0; ///< a byte is in the low half
    Cycles start = 0;
    Cycles end = 0;
};

/// Runs bus cycles alongside the sequencer. It owns the VM1's shortest transfers; targets add only
/// waits. A cycle is requested, then launched when it starts; a write then waits for its data.
class BusInterface : public BusMaster {
public:
    Tap<BusCycle> cycles{"cycles"};

    BusInterface(const sc_core::sc_module_name& name, Timeline& timeline)
        : BusMaster{name,
                    timeline,
                    {shortest_read, shortest_write},
                    {Cause::wait_states, Cause::bus_wait}} {}

    using BusMaster::stall_until;

    /// Queues a cycle, to start no sooner than given and a clock after the one under way.
    void request(BusCycle::Kind kind, Word address, bool is_byte, Traffic traffic,
                 Cycles earliest) {
        next_ = {kind, is_byte, traffic, address, std::max(earliest, free_from_)};
        has_request_ = true;
    }
    [[nodiscard]] bool has_request() const { return has_request_; }
    [[nodiscard]] Cycles requested_start() const { return next_.start; }

    /// Starts the requested cycle; local time is its start.
    void launch() {
        has_request_ = false;
        cycle_.kind = next_.kind;
        cycle_.is_byte = next_.is_byte;
        cycle_.traffic = next_.traffic;
        cycle_.address = next_.address;
        cycle_.start = next_.start;
        awaits_data_ = writes(next_.kind);
        if (is_observed()) [[unlikely]] {
            announce_launch();
        }
        if (next_.kind != BusCycle::Kind::write) {
            read_word();
        }
    }

    [[nodiscard]] bool awaits_data() const { return awaits_data_; }
    /// Whether the latest cycle is a write that has its data.
    [[nodiscard]] bool is_writing() const { return writes(cycle_.kind) && !awaits_data_; }

    /// Completes a write; local time is when its data appears.
    void supply(Word data, Cycles now) {
        awaits_data_ = false;
        cycle_.written = cycle_.is_byte ? data & 0377 : data;
        if (is_observed()) [[unlikely]] {
            probes_.begin_write(cycle_, now);
        }
        const Initiator::Reply reply = carry_out(
            Transfer::Kind::write, [&]() __attribute__((always_inline)) {
                return cycle_.is_byte ? port.write(cycle_.address, 1, data, cycle_.traffic)
                                      : port.write(cycle_.address & ~1U, 2, data, cycle_.traffic);
            });
        finish(reply, now, shortest_write);
        if (is_observed()) [[unlikely]] {
            announce_write();
        }
    }

    /// Takes a vector from a device, or times out if none answers, as the last cycle ends.
    void acknowledge(const Initiator::Reply& reply);

    /// Forgets a cycle that timed out, and whatever was queued behind it.
    void recover();

    [[nodiscard]] const BusCycle& cycle() const { return cycle_; }
    [[nodiscard]] Cycles data_ready() const { return data_ready_; }
    /// The latest read's operand: a byte from an odd address has moved to the low half.
    [[nodiscard]] Word data() const { return data_; }

    /// How long the latest transfer waited for other masters.
    [[nodiscard]] Cycles bus_wait() const { return bus_wait_; }

private:
    static constexpr Cycles shortest_read = 4;
    static constexpr Cycles shortest_write = 5;
    static constexpr Cycles timeout = 63;

    struct Request {
        BusCycle::Kind kind;
        bool is_byte;
        Traffic traffic;
        Word address;
        Cycles start;
    };

    static constexpr bool writes(BusCycle::Kind kind) {
        return kind == BusCycle::Kind::write || kind == BusCycle::Kind::modify;
    }

    void read_word() {
        port.lock_reads(awaits_data_);
        const Initiator::Reply reply = carry_out(
            cycle_.kind == BusCycle::Kind::fetch ? Transfer::Kind::fetch : Transfer::Kind::read,
            [this]() __attribute__((always_inline)) {
                return port.read(cycle_.address & ~1U, 2, cycle_.traffic);
            });
        cycle_.read = static_cast<Word>(reply.data);
        data_ = cycle_.is_byte && (cycle_.address & 1) != 0 ? cycle_.read >> 8 : cycle_.read;
        finish(reply, cycle_.start, shortest_read);
        data_ready_ = cycle_.end - 1;
        if (is_observed()) [[unlikely]] {
            announce_read();
        }
    }

    void finish(const Initiator::Reply& reply, Cycles from, Cycles shortest) {
        cycle_.timed_out = !reply.ok;
        cycle_.end = from + (reply.ok ? shortest + reply.waits : timeout);
        free_from_ = cycle_.end + 1;
        bus_wait_ = reply.bus_wait;
    }

    [[nodiscard]] bool has_other_listeners() const override { return cycles.is_on(); }
    void announce_launch();
    void announce_read();
    void announce_write();
    void announce_end();

    Request next_{};
    BusCycle cycle_;
    Cycles free_from_ = 0;
    Cycles data_ready_ = 0;
    Cycles bus_wait_ = 0;
    Cycles write_half_start_ = 0;
    Word data_ = 0;
    bool has_request_ = false;
    bool awaits_data_ = false;
    ResetState state_{cycle_, free_from_, data_ready_, data_, has_request_, awaits_data_};

    Counter timeouts_{"timeouts"};
    QbusProbes probes_;
};

} // namespace callsim::pdp11
