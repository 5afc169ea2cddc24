#include "callsim/cli/triggered_wave.hpp"

#include "callsim/cli/signals.hpp"

#include <fmt/format.h>

namespace callsim::cli {

void TriggeredWave::watch(Simulation& simulation) {
    trigger_ = std::make_unique<Trigger>(simulation, options_.trigger.event.value_or(""));
}

WaveRecorder::Window TriggeredWave::window_around(Cycles cycle) const {
    return {cycle - std::min(cycle, options_.trigger.before),
            cycle + 1 + std::min(options_.trigger.after, never - 1 - cycle)};
}

void TriggeredWave::keep_up(Cycles now) {
    trigger_->keep_up(now);
    if (const std::optional<Cycles> cycle = trigger_->cycle();
        cycle && now > window_around(*cycle).to) {
        console_.close_log();
    }
}

void TriggeredWave::finish(const Processor& cpu, const Stop& stop) {
    trigger_->finish(stop);
    const std::optional<Cycles> cycle = trigger_->cycle();
    if (!cycle) {
        fmt::print(stderr, "no waveform: {}\n", trigger_->miss());
        return;
    }
    fmt::print(stderr, "trigger: at cycle {}\n", *cycle);
    forget_interrupt();
    const RecordingRequest& files = options_.recordings;
    const Rerun::Order order{.wave = files.wave,
                             .window = window_around(*cycle),
                             .limit = cpu.stop() ? never : cpu.timebase().now(),
                             .signals = files.wave_signals,
                             .procedure = files.wave_procedure,
                             .marker = cycle};
    fmt::print(stderr, "{}",
               rerun_.record(order, console_.log(), was_interrupted)
                   ? waveform_line(files.wave)
                   : "no waveform: the run to the trigger was interrupted\n");
}

} // namespace callsim::cli
