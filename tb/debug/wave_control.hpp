#pragma once

#include "callsim/run/rerun.hpp"

namespace callsim::debug {

/// The debugger's waveforms. Each is made by another run once it is stopped, so the session is no
/// slower for it, and every signal is right from its first cycle.
class WaveControl {
public:
    /// Make it before the simulation. The input is all that the guest can read.
    WaveControl(const Program& program, std::string input, std::function<bool()> should_stop)
        : rerun_{program}, input_{std::move(input)}, should_stop_{std::move(should_stop)} {}

    [[nodiscard]] bool is_recording() const { return !order_.wave.empty(); }

    // Each returns what to print, and throws InputError.
    std::string start(const Simulation& simulation, const std::filesystem::path& file,
                      const std::vector<std::string>& patterns);
    std::string stop(const Simulation& simulation);

private:
    Rerun rerun_;
    InputLog input_;
    std::function<bool()> should_stop_;
    Rerun::Order order_{};
};

} // namespace callsim::debug
