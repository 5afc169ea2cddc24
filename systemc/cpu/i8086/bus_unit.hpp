#pragma once

#include "callsim/core/bus_master.hpp"
#include "callsim/cpu/i8086/pin_probes.hpp"
#include "callsim/cpu/i8086/register_file.hpp"

namespace callsim::i8086 {

/// Ports share the socket with memory: M/IO acts as a twenty-first address line.
inline constexpr Address port_base = address_space;

enum class TState : std::uint8_t { ti, t1, t2, t3, tw, t4 };
enum class QueueAction : std::uint8_t { none, first, later, flush };

/// One run of T1 to T4. It moves a byte, or a word at an even address.
struct BusCycle {
    enum class Kind : std::uint8_t { code, read, write, input, output, acknowledge };

    Kind kind = Kind::code;
    bool is_word = true;
    micro::Operand segment = micro::cs; ///< as S3 and S4 report it
    std::uint32_t address = 0;
    Word data = 0; ///< a byte is in the low half

    [[nodiscard]] bool writes() const { return kind == Kind::write || kind == Kind::output; }
    [[nodiscard]] bool is_port() const { return kind == Kind::input || kind == Kind::output; }
    /// BHE is asserted.
    [[nodiscard]] bool uses_high_lane() const { return is_word || address % 2 != 0; }
};

/// What the pins show in one clock. As on the chip, the queue's status is a clock late.
struct BusClock {
    TState state;
    BusCycle cycle; ///< the latest
    QueueAction queue_action;
    Byte queue_byte;
};

/// As Intel's data sheet writes them.
std::string_view name_of(TState state);
std::string_view name_of(QueueAction action);
std::string_view name_of(BusCycle::Kind kind);

/// The bus interface unit. In each clock the execution unit acts first, and then end_clock() lets
/// this unit decide. A bus cycle is booked three clocks before its T1, one at a time.
class BusUnit : public BusMaster {
public:
    /// A byte or a word for the execution unit.
    struct Request {
        BusCycle::Kind kind;
        bool is_word;
        micro::Operand segment;
        Word base;
        Word offset;
        Word data;
    };

    Tap<BusClock> clocks{"clocks"};

    BusUnit(const sc_core::sc_module_name& name, Timeline& timeline, const RegisterFile& registers);

    /// Becomes idle, with some bytes from CS:IP on already in the queue.
    void restart(std::span<const Byte> queued = {});
    /// Makes this clock the T1 of a fetch.
    void fetch_at_once() {
        booked_ = Booking::fetch;
        begin_cycle();
    }

    [[nodiscard]] bool has_byte() const { return queued_ != 0; }
    Byte take(QueueAction action) {
        action_ = action;
        taken_ = static_cast<Byte>(queue_);
        queue_ >>= 8;
        --queued_;
        return taken_;
    }
    [[nodiscard]] std::vector<Byte> queue() const;

    /// Stops prefetching until a flush.
    void suspend() {
        is_suspended_ = true;
        booked_ = booked_ == Booking::fetch ? Booking::none : booked_;
    }
    /// Whether a fetch is on the bus, and not yet in T4.
    [[nodiscard]] bool is_fetching() const {
        return cycle_.kind == BusCycle::Kind::code && state_ != TState::ti && state_ != TState::t4;
    }
    /// Empties the queue, and goes on from CS:IP.
    void flush();

    void request(const Request& request) {
        request_ = request;
        resume_at_ = never;
        is_requested_ = booked_ != Booking::fetch;
        if (!is_requested_) {
            booked_ = Booking::request;
            booked_start_ += abort_clocks;
            ++aborted_fetches_;
        }
    }
    /// LOCK: keeps the bus from the next request's first cycle until unlock().
    void lock() { is_locking_ = true; }
    [[nodiscard]] bool is_locking() const { return is_locking_; }
    void unlock() {
        is_locking_ = false;
        port.unlock();
    }

    /// When the execution unit may go on: T4 of its read, or the clock before T4 of its write.
    [[nodiscard]] Cycles resume_at() const { return resume_at_; }
    [[nodiscard]] Word data() const { return request_.data; }

    /// The latest cycle that got an error for a reply. A fetch's brings no bytes.
    [[nodiscard]] const std::optional<BusCycle>& failed_fetch() const { return failed_fetch_; }
    [[nodiscard]] const std::optional<BusCycle>& failed_request() const { return failed_request_; }

    [[nodiscard]] TState state() const { return state_; }

    void end_clock() {
        if (is_observed()) [[unlikely]] {
            return end_clock_observed();
        }
        step();
    }

private:
    enum class Booking : std::uint8_t { none, fetch, request, second_half };

    static constexpr Cycles cycle_clocks = 4;
    static constexpr Cycles booking_lead = 3;
    static constexpr Cycles abort_clocks = 2;
    static constexpr unsigned queue_size = 6;

    [[gnu::always_inline]] void step() {
        switch (state_) {
        case TState::ti:
            return leave_idle(queued_ <= queue_size - 2);
        case TState::t1:
            return transfer();
        case TState::t2:
            // A fetch that is under way has a claim on two bytes of the queue.
            book(t4_ + 1, queued_ <= queue_size - (cycle_.kind == BusCycle::Kind::code ? 4 : 2));
            state_ = TState::t3;
            return;
        case TState::t3:
        case TState::tw:
            state_ = timeline().now() + 1 == t4_ ? TState::t4 : TState::tw;
            return;
        case TState::t4:
            queue_ |= std::uint64_t{arriving_bytes_} << 8 * queued_;
            queued_ += arriving_;
            return leave_idle(cycle_.kind != BusCycle::Kind::code && queued_ <= queue_size - 2);
        }
    }

    void book(Cycles start, bool has_room) {
        if (booked_ == Booking::none && (is_requested_ || (has_room && !is_suspended_))) {
            booked_ = is_requested_ ? Booking::request : Booking::fetch;
            booked_start_ = start;
            is_requested_ = false;
        }
    }

    void leave_idle(bool has_room) {
        const Cycles now = timeline().now();
        book(now + booking_lead, has_room);
        state_ = TState::ti;
        if (booked_ != Booking::none && booked_start_ == now + 1) {
            begin_cycle();
        }
    }

    void begin_cycle();
    void transfer();
    void finish_fetch(bool is_answered);
    void finish_request(bool is_answered);
    void end_clock_observed();
    void show_queue(Cycles now);
    [[nodiscard]] bool has_other_listeners() const override { return clocks.is_on(); }

    const RegisterFile& registers_;

    TState state_ = TState::ti;
    Booking booked_ = Booking::none;
    bool is_requested_ = false; ///< and not yet booked
    bool is_suspended_ = false;
    bool is_second_half_ = false;
    bool is_locking_ = false;
    Cycles booked_start_ = 0;
    Cycles t4_ = 0;
    Cycles resume_at_ = 0;
    BusCycle cycle_;
    Request request_{};

    std::uint64_t queue_ = 0; ///< the next byte is the lowest
    unsigned queued_ = 0;
    unsigned arriving_ = 0;
    Word arriving_bytes_ = 0;
    Word fetch_offset_ = 0;
    QueueAction action_ = QueueAction::none;
    Byte taken_ = 0;
    BusClock pins_{};
    std::optional<BusCycle> failed_fetch_;
    std::optional<BusCycle> failed_request_;
    ResetState reset_state_{is_locking_, cycle_, failed_fetch_, failed_request_};

    Counter odd_words_{"odd_words"};
    Counter aborted_fetches_{"aborted_fetches"};
    Counter flushes_{"flushes"};
    Counter flushed_bytes_{"flushed_bytes"};
    PinProbes probes_;
    Probe queue_probe_{"queue", Probe::text, "The bytes in the queue, the next one first"};
    Probe length_probe_{"queue_length", 3, "How many they are"};
};

} // namespace callsim::i8086
