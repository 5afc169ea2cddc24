#pragma once

#include "callsim/observe/wave_writer.hpp"
#include "callsim/sim/probe.hpp"
#include "callsim/sim/timebase.hpp"

#include <map>

namespace callsim {

/// Streams every probe below a module to an FST or VCD file, with a clock and a cycle count.
/// Changes are written only at the current cycle; later ones wait in a queue.
class WaveRecorder : public ProbeSink {
public:
    /// The cycles to record; signals are unknown outside them.
    struct Window {
        Cycles from = 0;
        Cycles to = never; ///< the first cycle left out
    };

    /// The file's extension picks the format; throws InputError for an unknown one.
    WaveRecorder(OutputFile& file, const sc_core::sc_object& root, const Timebase& timebase,
                 Window window);

    /// Leaves out the cycles from now on, or takes them in again.
    void pause(Cycles now, bool paused);

    /// Writes what lies before a cycle. Nothing may be set before it afterwards.
    void advance_to(Cycles cycle);

    /// Writes up to a cycle, and on to the last change that is known, and closes the file.
    void finish(Cycles end);

    void set(unsigned probe, Cycles now, std::uint64_t value) override;
    void set(unsigned probe, Cycles now, std::string_view text) override;
    void schedule(unsigned probe, Cycles later, std::uint64_t value) override;
    void schedule(unsigned probe, Cycles later, std::string_view text) override;

private:
    struct Signal {
        unsigned width;
        std::uint64_t value = 0;
        std::string text{};
        bool is_changed = false;
    };
    struct Change {
        unsigned probe;
        std::uint64_t value;
        std::string text;
    };

    unsigned declare(const std::string& name, unsigned width);
    void declare_below(const sc_core::sc_object& module);
    void assign(unsigned probe, std::uint64_t value, std::string_view text);
    void write_cycle();
    void write_signal(unsigned number);
    void write_unknown();
    [[nodiscard]] bool is_wanted() const {
        return !is_paused_ && now_ >= window_.from && now_ < window_.to;
    }

    std::unique_ptr<WaveWriter> writer_;
    Timebase timebase_;
    Window window_;
    std::vector<Signal> signals_;
    std::vector<unsigned> changed_;
    std::multimap<Cycles, Change> queue_;
    unsigned clock_ = 0;
    unsigned cycle_count_ = 0;
    Cycles now_ = 0;
    bool is_paused_ = false;
    bool is_recording_ = false;
    bool has_recorded_ = false;
};

} // namespace callsim
