#include "callsim/debug/wave_control.hpp"

#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>

#include <utility>

namespace callsim::debug {

std::string WaveControl::start(const Simulation& simulation, const std::filesystem::path& file,
                               const std::vector<std::string>& patterns) {
    if (is_recording()) {
        throw InputError{
            fmt::format("{} is being recorded; \"wave stop\" ends it", order_.wave.string())};
    }
    rehearse_wave(simulation, OutputFiles{simulation.program().inputs},
                  {.wave = file, .wave_signals = patterns});
    order_ = {.wave = file, .window = {simulation.processor().cycles()}, .signals = patterns};
    return fmt::format("a waveform starts at cycle {}\n", order_.window.from);
}

std::string WaveControl::stop(const Simulation& simulation) {
    if (!is_recording()) {
        throw InputError{"no waveform is being recorded; \"wave start FILE\" begins one"};
    }
    Rerun::Order order = std::exchange(order_, {});
    if (!simulation.processor().stop()) {
        order.window.to = simulation.processor().cycles();
    }
    if (order.window.from == simulation.processor().cycles()) {
        return "no waveform: no cycle has passed\n";
    }
    return rerun_.record(order, input_, should_stop_) ? waveform_line(order.wave)
                                                      : "no waveform: interrupted\n";
}

} // namespace callsim::debug
