#pragma once

#include "callsim/observe/conveyor.hpp"
#include "callsim/observe/wave_recorder.hpp"

#include <array>
#include <map>

namespace callsim {

/// What a recorder tells its sampler. The values that the comments name follow it.
struct WaveOrder {
    enum class Kind : std::uint8_t {
        set_value,      ///< a number, for the present cycle
        set_text,       ///< a text, likewise
        schedule_value, ///< a cycle and a number
        schedule_bits,  ///< a cycle and Bits
        schedule_text,  ///< a cycle and a text
        advance,        ///< a cycle
        pause,
        resume,
    };

    WaveOrder() = default;
    explicit WaveOrder(Kind kind, unsigned signal = 0)
        : word_{signal << 3 | static_cast<unsigned>(kind)} {}

    [[nodiscard]] Kind kind() const { return static_cast<Kind>(word_ & 7); }
    [[nodiscard]] unsigned signal() const { return word_ >> 3; }

private:
    std::uint32_t word_ = 0;
};

/// A recorder's work on the second thread: it puts the probes' changes in order of time, and gives
/// a writer each cycle's, with a clock and a cycle count.
class alignas(64) WaveSampler {
public:
    WaveSampler(std::unique_ptr<WaveWriter> writer, std::uint64_t period,
                WaveRecorder::Window window, const std::string& top);

    /// For the scopes.
    [[nodiscard]] WaveWriter& writer() { return *writer_; }
    /// Returns the signal's number.
    unsigned declare(const std::string& name, unsigned width);

    void follow(Records::Reader orders);
    void finish(Cycles end);

private:
    /// Changes up to so many cycles ahead wait in a ring.
    static constexpr Cycles ring_cycles = 64;

    struct Signal {
        unsigned width;
        bool is_changed = false;
        Bits bits{};
        Cycles since = 0; ///< only kept up before the window
        std::string text{};
    };

    template <typename Value>
    void set(unsigned signal, const Value& value);
    template <typename Value>
    void schedule(unsigned signal, Records::Reader& order);
    template <typename Value>
    void assign_early(unsigned signal, Cycles cycle, const Value& value);
    void assign(unsigned number, std::uint64_t value) { assign(number, Bits{value}); }
    void assign(unsigned number, Bits bits);
    void assign(unsigned number, std::string_view text);
    void note_change(unsigned number);
    void assign_all(const Records& changes);
    void assign_due();
    void advance_to(Cycles cycle);
    void write_cycle();
    void write_signal(unsigned number);
    void write_unknown();
    [[nodiscard]] bool is_wanted() const {
        return !is_paused_ && now_ >= window_.from && now_ < window_.to;
    }

    std::unique_ptr<WaveWriter> writer_;
    std::uint64_t period_;
    WaveRecorder::Window window_;
    std::vector<Signal> signals_;
    std::vector<unsigned> changed_;
    std::array<Records, ring_cycles> ring_;
    std::map<Cycles, Records> outside_ring_; ///< further ahead, or told of late
    Cycles ring_until_ = 0;                  ///< the ring has nothing from this cycle on
    Cycles known_until_ = 0;                 ///< nor has either
    unsigned clock_ = 0;
    unsigned cycle_count_ = 0;
    Cycles now_ = 0;
    bool is_paused_ = false;
    bool is_recording_ = false;
    bool has_recorded_ = false;
};

} // namespace callsim
