#pragma once

#include "callsim/observe/wave_writer.hpp"
#include "callsim/sim/probe.hpp"
#include "callsim/sim/timebase.hpp"

#include <deque>
#include <set>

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

    /// The file's extension picks the format. Any patterns pick the probes, as in `--wave-signals`.
    /// Throws InputError for an unknown extension, or a pattern that picks nothing.
    WaveRecorder(OutputFile& file, const sc_core::sc_object& root, const Timebase& timebase,
                 Window window, const std::vector<std::string>& patterns = {});

    /// Throws InputError unless the extension is that of a format.
    static void check_name(const std::filesystem::path& path);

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
    void schedule_bits(unsigned probe, Cycles later, Bits bits) override;

private:
    struct Signal {
        unsigned width;
        Bits bits{};
        std::string text{};
        bool is_changed = false;
        Cycles since = 0; ///< only kept up before the window
    };
    struct Change {
        Cycles cycle;
        unsigned probe;
        Bits bits;
        std::string text;
    };

    unsigned declare(const std::string& name, unsigned width);
    void declare_below(const sc_core::sc_object& module, const std::set<const Probe*>& picked);
    void change(unsigned probe, Cycles cycle, Bits bits, std::string_view text);
    void assign(unsigned probe, Bits bits, std::string_view text);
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
    std::deque<Change> queue_; ///< in order of time
    unsigned clock_ = 0;
    unsigned cycle_count_ = 0;
    Cycles now_ = 0;
    bool is_paused_ = false;
    bool is_recording_ = false;
    bool has_recorded_ = false;
};

} // namespace callsim
