#include "callsim/study/comparison.hpp"

#include "callsim/boards/pascal.hpp"
#include "callsim/run/child.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/study/estimate.hpp"
#include "callsim/study/layouts.hpp"
#include "callsim/study/measure.hpp"
#include "callsim/toolchain/support/input_error.hpp"

namespace callsim::study {
namespace {

constexpr int comparison_schema = 1;

/// Gives a run the keys that earlier runs were given, and then reads more.
class SharedKeys {
public:
    explicit SharedKeys(Terminal& source) : source_{source} {}

    Terminal::Key at(std::size_t index) {
        if (index == keys_.size()) {
            const Key key = source_.is_keyboard() ? Key{Key::State::ended} : source_.read();
            if (key.state != Key::State::typed) {
                return key;
            }
            keys_.push_back(key);
        }
        return keys_[index];
    }

private:
    using Key = Terminal::Key;

    Terminal& source_;
    std::vector<Key> keys_;
};

/// A run's console: it asks the parent for each key, and keeps what is printed.
class ChildConsole : public Terminal {
public:
    explicit ChildConsole(const Ask& parent) : parent_{parent} {}

    std::string output; ///< without carriage returns, which only some consoles add

    Key read() override {
        const Json answer = parent_({{"key", next_}});
        const Key key{answer["state"].get<Key::State>(), answer["code"].get<unsigned char>()};
        next_ += key.state == Key::State::typed ? 1 : 0;
        return key;
    }

    void write(unsigned char code) override {
        if (code != '\r') {
            output += static_cast<char>(code);
        }
    }

private:
    const Ask& parent_;
    std::size_t next_ = 0;
};

/// A row's figures and, as "output", what the run printed; or its error.
Json figures_of(const Program& program, Cycles max_cycles, const Ask& parent) {
    ChildConsole console{parent};
    Simulation simulation{program, console};
    simulation.measure_calls();
    const Stop stop = simulation.run(max_cycles, [&parent](Cycles now) {
        return parent({{"cycle", now}}).get<bool>();
    });
    const Json statistics = statistics_of(simulation, stop);
    Json row = {{"exit_status", statistics["exit_status"]}};
    if (exit_status_of(stop) != succeeded) {
        row["error"] = describe_stop(simulation, stop);
        return row;
    }
    row["cycles"] = statistics["cycles"];
    row["instructions"] = statistics["instructions"];
    row.update(statistics["call_costs"]);
    row["microseconds"] = microseconds_of(simulation);
    row["image_hash"] = statistics["image_hash"];
    row["causes"] = statistics["causes"];
    row["settings"] = statistics["settings"];
    row["output"] = console.output;
    return row;
}

Json not_built(const std::string& refusal) {
    return {{"error", "not built: " + without_severity(refusal)}};
}

Json run_contestant(const Program& program, SharedKeys& keys, Cycles max_cycles,
                    const Simulation::Heartbeat& heartbeat) {
    const auto answer = [&](const Json& question) -> Json {
        if (question.contains("cycle")) {
            return !heartbeat || heartbeat(question["cycle"].get<Cycles>());
        }
        const Terminal::Key key = keys.at(question["key"].get<std::size_t>());
        return {{"state", key.state}, {"code", key.code}};
    };
    return run_in_child([&](const Ask& parent) { return figures_of(program, max_cycles, parent); },
                        answer);
}

/// The varied settings' values; null where the machine has no such setting. The convention has a
/// column already.
Json varied_values(const Program& program, const std::vector<Variation>& variations) {
    const Json settings = to_json(program.settings);
    Json values = Json::object();
    for (const Variation& variation : variations) {
        if (variation.key != convention_setting) {
            values[variation.key] = settings.value(variation.key, Json{});
        }
    }
    return values;
}

/// Runs programs in turn on one input, and holds what each prints against the first's.
class Trial {
public:
    Trial(Terminal& input, Cycles max_cycles, const Simulation::Heartbeat& heartbeat)
        : keys_{input}, max_cycles_{max_cycles}, heartbeat_{heartbeat} {}

    std::optional<std::string> output;
    bool outputs_agree = true;

    /// The figures keep their "output" only if that is not the first's.
    Json run(const Program& program) {
        Json figures = run_contestant(program, keys_, max_cycles_, heartbeat_);
        if (!output && figures.contains("output")) {
            output = figures["output"].get<std::string>();
        }
        if (output && figures.value("output", *output) != *output) {
            outputs_agree = false;
        } else {
            figures.erase("output");
        }
        return figures;
    }

    Json run_layouts(const Program& program, unsigned layouts) {
        std::vector<Json> runs;
        while (runs.size() < layouts && (runs.empty() || !runs.back().contains("error"))) {
            runs.push_back(run_layout(program, runs.size() + 1));
        }
        Json figures = mean_of_layouts(runs);
        if (!figures.contains("error")) {
            figures["settings"].erase(layout_setting);
            for (const Json& run : runs) {
                figures["cycles_by_layout"].push_back(run["cycles"]);
                if (run.contains("output")) {
                    figures["output"] = run["output"];
                }
            }
        }
        return figures;
    }

private:
    Json run_layout(Program program, std::size_t seed) {
        program.settings.set(layout_setting, std::to_string(seed));
        try {
            build_program(program);
        } catch (const InputError& error) {
            return not_built(error.what());
        }
        return run(program);
    }

    SharedKeys keys_;
    Cycles max_cycles_;
    const Simulation::Heartbeat& heartbeat_;
};

/// Cycles compare only within a machine, so each row is held against its machine's first.
void add_differences(Json& rows, bool has_intervals) {
    std::map<std::string, const Json*> firsts;
    for (Json& row : rows) {
        if (row.value("cycles", 0.0) != 0) {
            const Json& first = *firsts.emplace(row["machine"], &row).first->second;
            row.update(ratio_columns(cycles_ratio(row, first), has_intervals));
        }
    }
}

} // namespace

Json compare(const std::vector<Contestant>& contestants, Terminal& input, Cycles max_cycles,
             const Simulation::Heartbeat& heartbeat, const std::vector<Variation>& variations,
             unsigned layouts) {
    Trial trial{input, max_cycles, heartbeat};
    Json rows = Json::array();
    for (const auto& [program, convention, refusal] : contestants) {
        Json row = {{"machine", program.machine->name},
                    {"convention", convention},
                    {"accuracy", program.machine->accuracy}};
        if (!variations.empty()) {
            row["varied"] = varied_values(program, variations);
        }
        row.update(!refusal.empty() ? not_built(refusal)
                   : layouts == 0   ? trial.run(program)
                                    : trial.run_layouts(program, layouts));
        rows.push_back(std::move(row));
    }
    add_differences(rows, layouts != 0);
    return {{"schema", comparison_schema},
            {"program", contestants.front().program.name},
            {"layouts", layouts},
            {"outputs_agree", trial.outputs_agree},
            {"output", trial.output.value_or("")},
            {"rows", std::move(rows)}};
}

} // namespace callsim::study
