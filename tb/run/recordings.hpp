#pragma once

#include "callsim/observe/call_trace.hpp"
#include "callsim/observe/chrome_trace.hpp"
#include "callsim/observe/wave_recorder.hpp"
#include "callsim/run/run_report.hpp"

namespace callsim {

class LineReports;

/// The files to make of a run; an empty path is not made.
struct RecordingRequest {
    std::filesystem::path statistics{};
    std::filesystem::path wave{};
    WaveRecorder::Window wave_window{};
    std::string wave_procedure{}; ///< record only while this procedure is active
    std::filesystem::path trace{};
    std::filesystem::path bus_trace{};
    std::filesystem::path micro_trace{};
    std::filesystem::path call_trace{};
    std::filesystem::path chrome_trace{};
    std::filesystem::path report{};
    std::string command{}; ///< for the report: how to repeat the run
    std::filesystem::path callgrind{};
    bool profiles_lines = false; ///< for the statistics and annotated_source(); it slows the run
    std::vector<std::string> wave_signals{}; ///< patterns; with none, all signals
    std::optional<Cycles> wave_marker{};     ///< the cycle that the viewer points at
    bool is_wave_deferred = false;           ///< a later run will write it, so it is only checked
    std::optional<Cycles> report_at{};       ///< the report has the steps from here too
};

/// Keeps the board's probes of the running procedure up to date. Call before the run.
void show_procedures(Simulation& simulation);

/// Throws the InputError that the request's waveform would meet, but makes no file.
void rehearse_wave(const Simulation& simulation, const OutputFiles& outputs,
                   const RecordingRequest& request);

/// The line that tells a user of a waveform, and how to view it.
std::string waveform_line(const std::filesystem::path& wave);

/// Opens a run's files before it starts, so that a bad one is refused at once, and puts them all
/// in place when it has ended.
class Recordings {
public:
    Recordings(Simulation& simulation, const RecordingRequest& request);
    ~Recordings();

    /// Call with the kernel paused. Throws InputError if a write has failed.
    void keep_up(Cycles now);
    void finish(const Stop& stop);

    /// One more file, which is put in place with the others.
    OutputFile& open(const std::filesystem::path& path) { return outputs_.open(path); }

    /// Empty if there are no waves.
    [[nodiscard]] const std::filesystem::path& save_file() const { return save_file_; }

    /// Null if there is none.
    [[nodiscard]] RunReport* report() { return report_ ? &*report_ : nullptr; }
    /// For a command that is known only when the run has ended.
    void set_command(std::string command) { command_ = std::move(command); }

    /// The source with each line's cycles; empty unless the lines were profiled.
    [[nodiscard]] std::string annotated_source() const;

private:
    void record_waves(const RecordingRequest& request);
    void record_only_in(const std::string& procedure);

    Simulation& simulation_;
    OutputFiles outputs_;
    OutputFile* statistics_ = nullptr;
    std::optional<WaveRecorder> waves_;
    std::optional<CallTrace> call_trace_;
    std::optional<ChromeTrace> chrome_trace_;
    OutputFile* report_file_ = nullptr;
    std::optional<RunReport> report_;
    std::string command_;
    std::filesystem::path save_file_;
    std::unique_ptr<LineReports> lines_;
    bool tells_lines_; ///< they were asked for, and are not only the report's
    OutputFile* callgrind_ = nullptr;
};

} // namespace callsim
