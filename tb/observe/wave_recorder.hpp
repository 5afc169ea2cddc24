#pragma once

#include "callsim/observe/wave_writer.hpp"
#include "callsim/sim/probe.hpp"
#include "callsim/sim/timebase.hpp"

#include <set>

namespace callsim {

class Conveyor;
class WaveSampler;

/// Streams every probe below a module to an FST or VCD file, with a clock and a cycle count.
/// A second thread formats and writes it, so the file must outlive the recorder.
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
    ~WaveRecorder() override;
    WaveRecorder(WaveRecorder&&) noexcept;
    WaveRecorder& operator=(WaveRecorder&&) noexcept;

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
    using Connections = std::vector<std::pair<Probe*, unsigned>>;

    void declare_below(const sc_core::sc_object& module, const std::set<const Probe*>& picked,
                       Connections& connections);
    void reach(Cycles now) {
        if (now != spares_repeats_in_) {
            advance_to(now);
        }
    }
    /// A change that is due already takes effect before the next set(), whatever that says.
    void note_scheduled(Cycles later) {
        spares_repeats_in_ = later <= now_ ? never : spares_repeats_in_;
    }

    std::shared_ptr<WaveSampler> sampler_; ///< the second thread's, until finish()
    std::unique_ptr<Conveyor> orders_;
    Cycles now_ = 0;
};

} // namespace callsim
