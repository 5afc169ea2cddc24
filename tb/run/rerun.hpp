#pragma once

#include "callsim/run/child.hpp"
#include "callsim/run/input_log.hpp"
#include "callsim/run/recordings.hpp"

namespace callsim {

/// A log on its way to another process, and back again.
nlohmann::ordered_json parcel_of(const InputLog& input);
InputLog input_log_in(const nlohmann::ordered_json& parcel);

/// For a second run's heartbeat: says whether to go on, and asks the parent only now and then.
std::function<bool()> asking_seldom(const Ask& should_stop);

/// Makes waveforms of cycles that have passed. A run repeats exactly, so it runs the program again
/// in another process, silently and at full speed until just before the window.
class Rerun {
public:
    struct Order {
        std::filesystem::path wave;
        WaveRecorder::Window window;
        Cycles limit = never;               ///< at which the first run was cut short, if it was
        std::vector<std::string> signals{}; ///< patterns; with none, all signals
        std::string procedure{};            ///< record only while this one is active
        std::optional<Cycles> marker{};     ///< the cycle that the viewer points at
    };

    /// Make it before this process builds a Simulation. It takes the program as it is now.
    explicit Rerun(const Program& program);

    /// Writes the waveform and its save file, and returns true. `should_stop` is asked every so
    /// often, and may cut the waveform short; before the window, that leaves none. Throws
    /// InputError.
    bool record(const Order& order, const InputLog& input,
                const std::function<bool()>& should_stop = {});

private:
    SpareProcess spare_;
};

} // namespace callsim
