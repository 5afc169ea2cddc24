#pragma once

#include "callsim/cli/commands.hpp"
#include "callsim/run/rerun.hpp"
#include "callsim/run/trigger.hpp"

namespace callsim::cli {

/// `--wave-when`: the run itself only finds the event's cycle, and a second run records around it.
class TriggeredWave {
public:
    /// Make it before the simulation, which must use console().
    TriggeredWave(const Program& program, Terminal& terminal, const RunOptions& options)
        : options_{options}, rerun_{program}, console_{terminal} {}

    [[nodiscard]] Terminal& console() { return console_; }

    /// Call before the run. Throws InputError for an event that makes no sense.
    void watch(Simulation& simulation);
    /// Call every so often with the kernel paused.
    void keep_up(Cycles now);
    /// Writes the waveform or says why there is none. Ctrl-C cuts that short, unless it was pressed
    /// before.
    void finish(const Processor& cpu, const Stop& stop);

private:
    [[nodiscard]] WaveRecorder::Window window_around(Cycles cycle) const;

    const RunOptions& options_;
    Rerun rerun_;
    LoggedTerminal console_;
    std::unique_ptr<Trigger> trigger_;
};

} // namespace callsim::cli
