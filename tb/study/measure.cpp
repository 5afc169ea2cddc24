#include "callsim/study/measure.hpp"

#include "callsim/cosim/plan.hpp"
#include "callsim/devices/scripted_terminal.hpp"
#include "callsim/run/child.hpp"
#include "callsim/run/figures.hpp"
#include "callsim/run/recordings.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/spill/replay.hpp"
#include "callsim/study/store.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/scratch_folder.hpp"

#include <fmt/format.h>

namespace callsim::study {
namespace {

constexpr NumberSetting replay_registers{
    "regstack.int.registers", 16,          regstack::min_registers,
    regstack::max_registers,  "registers", "of the stack"};
constexpr NumberSetting word_cost{"spill.word_cost", 4,  0,
                                  spill::max_price,  "", "of each word moved"};
constexpr NumberSetting episode_cost{"spill.episode_cost", 0,  0,
                                     spill::max_price,     "", "of each episode"};

/// Whether a setting only times a run, so that no translator reads it.
bool is_only_timing(std::string_view setting) {
    constexpr std::array<std::string_view, 9> prefixes = {
        "sim.",           "clock.", "cache.",       "dram.",
        "bus.",           "dma.",   "memory.model", "memory.wait_states",
        "regstack.policy"};
    return std::ranges::any_of(
        prefixes, [setting](std::string_view prefix) { return setting.starts_with(prefix); });
}

/// Whether a setting can change which calls a program makes, and so goes with a trace of them.
bool shapes_calls(std::string_view setting) {
    constexpr auto prefixes = std::to_array<std::string_view>(
        {"gcc.", "compiler.", "stats.", "linux.", "memory.size", "stack.size"});
    return std::ranges::any_of(
        prefixes, [setting](std::string_view prefix) { return setting.starts_with(prefix); });
}

/// Makes a folder the current one for a while.
class Visit {
public:
    explicit Visit(const std::filesystem::path& folder) { std::filesystem::current_path(folder); }
    ~Visit() { std::filesystem::current_path(home_); }
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;

private:
    std::filesystem::path home_ = std::filesystem::current_path();
};

std::string with_parameters(std::string source, const Point& point) {
    for (const auto& choice : point.choices) {
        const std::string mark = "${" + choice->column + "}";
        const std::string text = choice->text();
        for (std::size_t at = 0; choice->kind == Choice::Kind::parameter &&
                                 (at = source.find(mark, at)) != std::string::npos;
             at += text.size()) {
            source.replace(at, mark.size(), text);
        }
    }
    return source;
}

std::string digest_of(const Image& image) {
    Digest digest;
    digest.add(fmt::format("{}", image.entry.value_or(never)));
    for (const Image::Segment& segment : image.segments) {
        digest.add(std::to_string(segment.address));
        digest.add({reinterpret_cast<const char*>(segment.bytes.data()), segment.bytes.size()});
    }
    for (const Image::Symbol& symbol : image.symbols) {
        digest.add(fmt::format("{} {}", symbol.name, symbol.value));
    }
    for (const Image::Note& note : image.notes) {
        digest.add(fmt::format("{} {} {} {} {}", note.kind, note.text, note.address, note.size,
                               note.bytes));
    }
    return digest.text();
}

std::string digest_of_file(const std::filesystem::path& path) {
    Digest digest;
    read_blocks(path, [&digest](std::string_view block) { digest.add(block); });
    return digest.text();
}

/// The files that a program can see are part of what its result depends on.
std::string digest_of_folder(const std::filesystem::path& folder) {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator{folder}) {
        files[entry.path().lexically_relative(folder)] =
            entry.is_symlink()        ? Digest{}.add(read_symlink(entry).string()).text()
            : entry.is_regular_file() ? digest_of_file(entry)
                                      : Digest{}.text();
    }
    Digest all;
    for (const auto& [name, digest] : files) {
        all.add(name).add(digest);
    }
    return all.text();
}

/// Turns the statistics' tables into columns, as "causes.fetch".
void add_columns(Json& row, const Json& statistics, const std::string& table) {
    for (const auto& item : statistics.at(table).items()) {
        row[table + "." + item.key()] = item.value();
    }
}

Json run_point(const Program& program, const Subject& subject, const RecordingRequest& files = {}) {
    ScriptedTerminal terminal{subject.input};
    Simulation simulation{program, terminal};
    Recordings recordings{simulation, files};
    if (!subject.replay && simulation.can_tell_phases()) { // a replay has no use for them
        simulation.measure_calls();
    }
    const Stop stop = simulation.run(subject.max_cycles);
    recordings.finish(stop);
    if (exit_status_of(stop) != succeeded) {
        return failure(describe_stop(simulation, stop));
    }
    const Json statistics = statistics_of(simulation, stop);
    const Json& procedures = statistics["procedures"];
    if (procedures.empty()) {
        return failure("the run never entered the region " + program.settings.get(region_setting));
    }
    const auto busiest = std::max_element(
        procedures.begin(), procedures.end(),
        [](const Json& one, const Json& other) { return one["own_cycles"] < other["own_cycles"]; });
    Json row = {{"status", "ok"},
                {"error", ""},
                {"cycles", statistics["cycles"]},
                {"instructions", statistics["instructions"]},
                {"busiest", (*busiest)["name"]}};
    if (statistics.contains("call_costs")) {
        row.update(statistics["call_costs"]);
        row.erase("phases");
        add_columns(row, statistics["call_costs"], "phases");
    }
    add_columns(row, statistics, "causes");
    add_columns(row, statistics, "counters");
    std::string output = terminal.output();
    std::erase(output, '\r'); // which only some consoles add
    row["microseconds"] = microseconds_of(simulation);
    row["image_hash"] = statistics["image_hash"];
    row["output_hash"] = Digest{}.add(output).text();
    return row;
}

Json replay_point(const spill::Trace& trace, const Settings& settings) {
    const auto registers = static_cast<unsigned>(settings.get(replay_registers));
    const spill::Prices prices{settings.get(word_cost), settings.get(episode_cost)};
    const KernelClaim kernel;
    spill::Replay replay{"spill", trace, regstack::config_from(settings, "int", registers, 32),
                         cosim::unit_factory(settings)};
    replay.run();
    const spill::Tally tally = replay.tally();
    return {{"status", "ok"},
            {"error", ""},
            {"cycles", tally.cycles},
            {"calls", trace.calls},
            {"spilled", tally.spilled},
            {"filled", tally.filled},
            {"spill_episodes", tally.spill_episodes},
            {"fill_episodes", tally.fill_episodes},
            {"stall_cycles", tally.stall_cycles},
            {"cost", tally.cost(prices)},
            {"optimum", spill::optimum(trace, registers, prices)}};
}

Json replay_calls_of(const Program& program, const Point& point) {
    const ScratchFolder folder;
    Json run = run_in_child([&](const Ask&) {
        return run_point(program, *point.subject, {.call_trace = folder / "calls"});
    });
    if (run["status"] != "ok") {
        return run;
    }
    spill::Trace trace = spill::read_trace(folder / "calls");
    trace.name = "the calls of " + program.name;
    Json row = replay_point(trace, point.settings());
    row["run_cycles"] = run["cycles"];
    row["run_instructions"] = run["instructions"];
    row["image_hash"] = run["image_hash"];
    return row;
}

} // namespace

Build build_for(const Point& point) {
    const Subject& subject = *point.subject;
    Build build{subject.program};
    try {
        // So gcc finds the files of its flags, and no build depends on how the study was named.
        std::optional<Visit> visit;
        if (!subject.folder.empty()) {
            visit.emplace(subject.folder);
            build.program.name = subject.name;
        }
        const std::string& name = build.program.name;
        if (subject.program.machine == nullptr) {
            build.trace = spill::read_trace(name);
            build.digest = digest_of_file(name);
            return build;
        }
        if (const Settings settings = point.settings(); !subject.replay) {
            build.program.settings = settings;
        } else {
            for (const Settings::Entry& entry : settings.entries()) {
                if (shapes_calls(entry.name)) {
                    build.program.settings.set(entry.name, to_text(entry.value), entry.origin);
                }
            }
        }
        build_program(build.program, [&](const std::filesystem::path& path) {
            return path == name ? with_parameters(read_file(path), point) : read_file(path);
        });
        build.program.listing = {};
        build.digest = digest_of(build.program.image);
        build.digest += subject.root.empty() ? "" : digest_of_folder(subject.root);
    } catch (const std::runtime_error& error) {
        build.error = error.what();
    }
    return build;
}

std::string build_identity(const Point& point) {
    std::string identity = fmt::format("{}", static_cast<const void*>(point.subject.get()));
    for (const auto& choice : point.choices) {
        if (choice->kind == Choice::Kind::parameter ||
            (choice->kind == Choice::Kind::setting &&
             (point.subject->replay ? !choice->column.starts_with("regstack.") &&
                                          !choice->column.starts_with("spill.")
                                    : !is_only_timing(choice->column)))) {
            identity += " " + choice->value.dump();
        }
    }
    return identity;
}

Json measure(const Point& point, const Build& build) {
    try {
        if (build.trace) {
            return replay_point(*build.trace, point.settings());
        }
        if (point.subject->replay) {
            return replay_calls_of(build.program, point);
        }
        Program program = build.program;
        program.settings = point.settings();
        return run_point(program, *point.subject);
    } catch (const std::exception& error) {
        return failure(error.what());
    }
}

double microseconds_of(const Simulation& simulation) {
    const double hertz = to_json(simulation.program().settings).at("clock.frequency");
    return 1e6 * static_cast<double>(total(figures_of(simulation).account)) / hertz;
}

Json failure(const std::string& error) {
    return {{"status", "failed"}, {"error", without_severity(error)}};
}

Settings replay_settings(const Settings& programs) {
    Settings settings{replay_registers, word_cost, episode_cost};
    regstack::declare_unit_settings(settings);
    for (const Settings::Entry& entry : programs.entries()) {
        if (shapes_calls(entry.name)) {
            settings.declare(entry.declaration);
            settings.set(entry.name, to_text(entry.value), entry.origin);
        }
    }
    return settings;
}

bool is_result_column(const std::string& name) {
    constexpr auto names = std::to_array<std::string_view>(
        {"program",      "machine",    "status",         "error",         "cycles",
         "instructions", "busiest",    "calls",          "cycles_a_call", "memory_traffic",
         "code_size",    "peak_stack", "phases",         "causes",        "counters",
         "spilled",      "filled",     "spill_episodes", "fill_episodes", "stall_cycles",
         "cost",         "optimum"});
    return std::ranges::count(names, name.substr(0, name.find('.'))) != 0;
}

std::string without_severity(std::string message) {
    for (const std::string_view severity : {"callsim: error: ", "error: "}) {
        if (const std::size_t at = message.find(severity); at != std::string::npos) {
            return message.erase(at, severity.size());
        }
    }
    return message;
}

} // namespace callsim::study
