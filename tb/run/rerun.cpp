#include "callsim/run/rerun.hpp"

#include <nlohmann/json.hpp>

#include <chrono>

namespace callsim {
namespace {

/// The probes wake this long before the window, to be up to date in it. If they have seen too few
/// instructions by then, as in a long wait or string move, the run is made again with a longer
/// time.
constexpr Cycles first_warm_up = 16'384;
constexpr Cycles warm_up_growth = 128;
constexpr std::uint64_t warm_instructions = 16;

enum class RerunEnd { recorded, stopped, too_cold };

using RerunParcel = nlohmann::ordered_json;

RerunParcel parcel_of(const Rerun::Order& order, const InputLog& input) {
    return {{"wave", order.wave.string()},
            {"from", order.window.from},
            {"to", order.window.to},
            {"limit", order.limit},
            {"signals", order.signals},
            {"procedure", order.procedure},
            {"marker", order.marker.value_or(never)},
            {"input", callsim::parcel_of(input)}};
}

RecordingRequest request_in(const RerunParcel& order) {
    const Cycles marker = order["marker"];
    return {.wave = order["wave"].get<std::string>(),
            .wave_window = {order["from"], order["to"]},
            .wave_procedure = order["procedure"],
            .wave_signals = order["signals"].get<std::vector<std::string>>(),
            .wave_marker = marker == never ? std::nullopt : std::optional{marker}};
}

RerunEnd run_again(const Program& program, const RerunParcel& order, const Ask& should_stop) {
    const RecordingRequest request = request_in(order);
    ReplayedTerminal terminal{input_log_in(order["input"])};
    Simulation simulation{program, terminal};
    Recordings recordings{simulation, request};
    const Processor& cpu = simulation.processor();

    Stop stop{Stop::Reason::limit};
    const auto heartbeat = [&recordings, goes_on = asking_seldom(should_stop)](Cycles now) {
        recordings.keep_up(now);
        return goes_on();
    };
    const auto run_to = [&, limit = order["limit"].get<Cycles>()](Cycles cycle) {
        if (stop.reason == Stop::Reason::limit) {
            stop = simulation.run(std::min(cycle, limit), heartbeat);
        }
    };

    const auto [from, to] = request.wave_window;
    if (const Cycles warm_up = order["warm_up"]; from > warm_up) {
        set_probes_asleep(simulation.board(), true);
        run_to(from - warm_up);
        set_probes_asleep(simulation.board(), false);
        const std::uint64_t at_waking = cpu.instructions();
        run_to(from);
        if (stop.reason == Stop::Reason::limit && cpu.timebase().now() >= from &&
            cpu.instructions() < at_waking + warm_instructions) {
            return RerunEnd::too_cold;
        }
    }
    run_to(to);
    if (stop.reason == Stop::Reason::interrupt && cpu.cycles() <= from) {
        return RerunEnd::stopped;
    }
    recordings.finish(stop);
    return RerunEnd::recorded;
}

} // namespace

RerunParcel parcel_of(const InputLog& input) {
    RerunParcel gaps = RerunParcel::array();
    for (const InputLog::Gap& gap : input.gaps) {
        gaps.push_back({gap.keys_before, gap.state, gap.count});
    }
    return {{"keys", input.keys}, {"is_keyboard", input.is_keyboard}, {"gaps", gaps}};
}

InputLog input_log_in(const RerunParcel& parcel) {
    InputLog input{parcel["keys"], parcel["is_keyboard"]};
    for (const RerunParcel& gap : parcel["gaps"]) {
        input.gaps.push_back({gap[0], gap[1], gap[2]});
    }
    return input;
}

std::function<bool()> asking_seldom(const Ask& should_stop) {
    using Clock = std::chrono::steady_clock;
    return [&should_stop, asked = Clock::now()]() mutable {
        if (Clock::now() < asked + std::chrono::milliseconds{50}) {
            return true;
        }
        asked = Clock::now();
        return !should_stop({}).get<bool>();
    };
}

Rerun::Rerun(const Program& program)
    : spare_{[&program](const RerunParcel& order, const Ask& should_stop) -> RerunParcel {
          return run_again(program, order, should_stop);
      }} {}

bool Rerun::record(const Order& order, const InputLog& input,
                   const std::function<bool()>& should_stop) {
    RerunParcel parcel = parcel_of(order, input);
    const auto answer = [&should_stop](const RerunParcel&) -> RerunParcel {
        return should_stop && should_stop();
    };
    for (Cycles warm_up = first_warm_up;; warm_up *= warm_up_growth) {
        parcel["warm_up"] = warm_up;
        if (const auto end = spare_.run(parcel, answer).get<RerunEnd>();
            end != RerunEnd::too_cold) {
            return end == RerunEnd::recorded;
        }
    }
}

} // namespace callsim
