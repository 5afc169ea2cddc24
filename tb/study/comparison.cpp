#include "callsim/study/comparison.hpp"

#include "callsim/boards/pascal.hpp"
#include "callsim/run/child.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/study/measure.hpp"

#include <fmt/format.h>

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
    row["causes"] = statistics["causes"];
    row["settings"] = statistics["settings"];
    row["output"] = console.output;
    return row;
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

/// The cells of the varied settings: the heading's, and then each row's.
std::vector<std::string> varied_cells(const Json& rows) {
    std::vector<std::string> lines(rows.size() + 1);
    const Json first = rows.empty() ? Json::object() : rows[0].value("varied", Json::object());
    for (const auto& setting : first.items()) {
        std::vector<std::string> cells{setting.key()};
        for (const Json& row : rows) {
            const Json& value = row["varied"][setting.key()];
            cells.push_back(value.is_null()     ? "-"
                            : value.is_string() ? value.get<std::string>()
                                                : value.dump());
        }
        const std::size_t width =
            std::ranges::max(cells, {}, [](const std::string& cell) { return cell.size(); }).size();
        for (std::size_t line = 0; line < lines.size(); ++line) {
            lines[line] += fmt::format(" {:>{}}", cells[line], width);
        }
    }
    return lines;
}

std::string row_text(const Json& row, const std::string& varied) {
    const std::string name = fmt::format("{:<8} {:<10}{}", row["machine"].get<std::string>(),
                                         row["convention"].get<std::string>(), varied);
    if (row.contains("error")) {
        return fmt::format("{} {}\n", name, row["error"].get<std::string>());
    }
    const auto number = [&row](const char* column) { return row[column].get<std::uint64_t>(); };
    const Json& a_call = row["cycles_a_call"];
    return fmt::format("{} {:>12} {:>13} {:>12} {:>14} {:>9} {:>10}{}\n", name, number("cycles"),
                       a_call.is_null() ? "-" : fmt::format("{:.1f}", a_call.get<double>()),
                       number("instructions"), number("memory_traffic"), number("code_size"),
                       number("peak_stack"),
                       row.contains("output") ? "  printed something else" : "");
}

} // namespace

Json compare(const std::vector<Contestant>& contestants, Terminal& input, Cycles max_cycles,
             const Simulation::Heartbeat& heartbeat, const std::vector<Variation>& variations) {
    SharedKeys keys{input};
    std::optional<std::string> output;
    bool agree = true;
    Json rows = Json::array();
    for (const auto& [program, convention, refusal] : contestants) {
        Json row = {{"machine", program.machine->name},
                    {"convention", convention},
                    {"accuracy", program.machine->accuracy}};
        if (!variations.empty()) {
            row["varied"] = varied_values(program, variations);
        }
        if (refusal.empty()) {
            row.update(run_contestant(program, keys, max_cycles, heartbeat));
        } else {
            row["error"] = "not built: " + without_severity(refusal);
        }
        if (!output && row.contains("output")) {
            output = row["output"].get<std::string>();
        }
        if (output && row.value("output", *output) != *output) {
            agree = false;
        } else {
            row.erase("output");
        }
        rows.push_back(std::move(row));
    }
    return {{"schema", comparison_schema},
            {"program", contestants.front().program.name},
            {"outputs_agree", agree},
            {"output", output.value_or("")},
            {"rows", std::move(rows)}};
}

std::string comparison_table(const Json& comparison) {
    const std::vector<std::string> varied = varied_cells(comparison["rows"]);
    auto cells = varied.begin();
    std::string text = fmt::format("{:<8} {:<10}{} {:>12} {:>13} {:>12} {:>14} {:>9} {:>10}\n",
                                   "machine", "convention", *cells++, "cycles", "cycles a call",
                                   "instructions", "memory traffic", "code size", "peak stack");
    std::size_t ended = 0;
    for (const Json& row : comparison["rows"]) {
        text += row_text(row, *cells++);
        ended += row.contains("error") ? 0 : 1;
    }
    text +=
        "Traffic and sizes are in bytes. Cycles of different machines are not the same length.\n";
    return comparison["outputs_agree"] == false ? text + "The runs did NOT all print the same.\n"
           : ended > 1 ? text + fmt::format("All {} finished runs printed the same.\n", ended)
                       : text;
}

} // namespace callsim::study
