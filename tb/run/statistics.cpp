#include "callsim/run/statistics.hpp"

#include "callsim/run/figures.hpp"
#include "callsim/run/microcode_file.hpp"
#include "callsim/sim/counter.hpp"
#include "callsim/sim/hierarchy.hpp"
#include "callsim/toolchain/image/flatten.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <xxhash.h>

#include <cmath>
#include <numeric>

namespace callsim {
namespace {

using Json = nlohmann::ordered_json;

constexpr int statistics_schema = 1;

std::string_view stop_name(Stop::Reason reason) {
    switch (reason) {
    case Stop::Reason::halt:
        return "halt";
    case Stop::Reason::exit:
        return "exit";
    case Stop::Reason::limit:
        return "limit";
    case Stop::Reason::interrupt:
        return "interrupt";
    default:
        return "fault";
    }
}

/// An object of names, each with the value for its index.
Json by_name(std::span<const std::string_view> names, const auto& value_at) {
    Json object = Json::object();
    for (std::size_t index = 0; index < names.size(); ++index) {
        object[std::string{names[index]}] = value_at(index);
    }
    return object;
}

std::string hash_of(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

/// Covers the entry point and every byte with its address, however a file divides them.
std::string image_hash(const Program& program) {
    Image memory;
    memory.segments = program.image.segments;
    std::string bytes = std::to_string(program.entry());
    for (const Image::Segment& segment : flatten(memory).segments) {
        bytes += fmt::format(" {} {} ", segment.address, segment.bytes.size());
        bytes.append(segment.bytes.begin(), segment.bytes.end());
    }
    return hash_of(bytes);
}

/// The hash tells two edits of one file apart, and leaves out its comments and layout.
Json microcode_of(const Program& program) {
    const microcode::Source& source = *program.microcode;
    Json routines = Json::array();
    for (const microcode::Routine& routine : source.routines) {
        routines.push_back(routine.name);
    }
    return {{"file", source.name},
            {"hash", hash_of(microcode::normal(routines_text(source)))},
            {"routines", std::move(routines)}};
}

Json counters_of(const Board& board, const Readings& readings) {
    Json counters = Json::object();
    for (auto value = readings.counters.begin();
         const Counter* counter : find_all<Counter>(board)) {
        counters[name_below(board, *counter)] = *value++;
    }
    for (const auto& [name, count] : readings.costs.counts) {
        counters["compiler." + name] = count;
    }
    return counters;
}

Json costs_of(const CallCosts::Totals& totals, const CallCosts::Split& split) {
    const Cycles cycles = std::reduce(split.phases.begin(), split.phases.end());
    const bool is_known = cycles != 0 && totals.calls != 0;
    return {{"calls", totals.calls},
            {"cycles_a_call", is_known ? Json(std::round(100.0 * static_cast<double>(cycles) /
                                                         static_cast<double>(totals.calls)) /
                                              100)
                                       : Json{}},
            {"phases",
             by_name(CallCosts::phase_names, [&](auto index) { return split.phases[index]; })},
            {"checks", split.checks},
            {"body", split.body},
            {"library", split.library},
            {"memory_traffic", totals.memory_traffic},
            {"code_size", totals.code_size},
            {"peak_stack", totals.peak_stack}};
}

Json procedures_of(const RunFigures& figures, std::span<const std::string_view> causes) {
    Json procedures = Json::array();
    for (const Procedure& procedure : figures.procedures) {
        procedures.push_back({{"name", procedure.name},
                              {"address", procedure.address},
                              {"calls", procedure.calls},
                              {"own_cycles", procedure.own_cycles},
                              {"total_cycles", procedure.total_cycles}});
    }
    for (auto procedure = procedures.begin(); const Timeline::Account& account : figures.accounts) {
        (*procedure++)["causes"] = by_name(causes, [&](auto index) { return account[index]; });
    }
    return procedures;
}

} // namespace

ExitStatus exit_status_of(const Stop& stop) {
    switch (stop.reason) {
    case Stop::Reason::halt:
    case Stop::Reason::exit:
        return stop.code == 0 ? succeeded : failed;
    case Stop::Reason::limit:
        return cycle_limit;
    case Stop::Reason::mismatch:
        return disagreement;
    case Stop::Reason::interrupt:
        return interrupted;
    default:
        return failed;
    }
}

Json to_json(const Settings& settings) {
    Json object = Json::object();
    for (const Settings::Entry& entry : settings.entries()) {
        std::visit([&](const auto& value) { object[entry.name] = value; }, entry.value);
    }
    return object;
}

Json statistics_of(const Simulation& simulation, const Stop& stop) {
    const Processor& cpu = simulation.processor();
    const Program& program = simulation.program();
    const RunFigures figures = figures_of(simulation);
    Json statistics = {
        {"schema", statistics_schema},
        {"machine", program.machine->name},
        {"accuracy", program.machine->accuracy},
        {"settings", to_json(program.settings)},
        {"image_hash", image_hash(program)},
        {"stop", stop_name(stop.reason)},
        {"exit_status", static_cast<int>(exit_status_of(stop))},
        {"cycles", total(figures.account)},
        {"instructions", figures.readings.instructions},
        {"registers",
         by_name(cpu.register_names(), [&](auto index) { return cpu.read_register(index); })},
        {"causes", by_name(cpu.cause_names(), [&](auto index) { return figures.account[index]; })},
        {"counters", counters_of(simulation.board(), figures.readings)},
        {"procedures", procedures_of(figures, cpu.cause_names())},
        {"host", {{"seconds", simulation.host_seconds()}}},
    };
    if (simulation.call_costs()) {
        statistics["call_costs"] = costs_of(figures.readings.costs, figures.readings.split);
    }
    if (const Region* region = simulation.region()) {
        statistics["region"] = {{"entries", region->entries()},
                                {"run_cycles", cpu.cycles()},
                                {"run_instructions", cpu.instructions()}};
    }
    if (!program.invocation.arguments.empty()) {
        statistics["arguments"] = program.invocation.arguments;
    }
    if (program.microcode) {
        statistics["accuracy"] = "none is claimed: the run used a user's microcode";
        statistics["microcode"] = microcode_of(program);
    }
    return statistics;
}

std::string json_text(const Json& json) {
    // A symbol in an image from elsewhere need not be UTF-8.
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string describe_stop(const Simulation& simulation, const Stop& stop) {
    const Program& program = simulation.program();
    const std::string pc = program.machine->radix(stop.pc);
    if (stop.reason == Stop::Reason::halt) {
        return "halted at " + pc;
    }
    if (stop.reason == Stop::Reason::exit) {
        return fmt::format("exited with {}", stop.code);
    }
    const std::string what = stop.reason == Stop::Reason::limit       ? "reached the cycle limit"
                             : stop.reason == Stop::Reason::mismatch  ? stop.message
                             : stop.reason == Stop::Reason::interrupt ? "interrupted"
                                                                      : "fault: " + stop.message;
    const CallStack& calls = simulation.calls();
    const auto source = program.image.source_of(stop.pc);
    return fmt::format("{}\n  in {}, at PC {}: {}{}", what, calls.procedure(calls.running()).name,
                       pc, simulation.processor().disassemble(stop.pc),
                       source ? "  (" + *source + ")" : "");
}

} // namespace callsim
