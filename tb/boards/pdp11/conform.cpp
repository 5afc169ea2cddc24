#include "callsim/boards/pdp11/conform.hpp"

#include "callsim/boards/pdp11/board.hpp"
#include "callsim/devices/scripted_terminal.hpp"
#include "callsim/run/child.hpp"
#include "callsim/run/simulation.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace callsim::pdp11 {
namespace {

using Json = nlohmann::json;

/// A bus cycle as the reference writes it: [kind, address, data, start, length, written].
Json reference_form(const BusCycle& cycle) {
    const unsigned written = cycle.written << (cycle.is_byte && cycle.address % 2 != 0 ? 8 : 0);
    const Cycles length = cycle.end - cycle.start;
    switch (cycle.kind) {
    case BusCycle::Kind::write:
        return {cycle.is_byte ? "B" : "W", cycle.address, written, cycle.start, length};
    case BusCycle::Kind::modify:
        return {
            cycle.is_byte ? "RB" : "RW", cycle.address, cycle.read, cycle.start, length, written};
    default:
        return {cycle.kind == BusCycle::Kind::fetch ? "F" : "R", cycle.address, cycle.read,
                cycle.start, length};
    }
}

Program program_of(const Json& reference) {
    Program program{.machine = &find_machine("pdp11"), .name = "its program"};
    program.settings = program.machine->settings();
    program.settings.set("memory.wait_states", reference.at("wait_states").dump());
    program.image.entry = reference.at("start").get<Address>();
    for (const Json& entry : reference.at("memory")) {
        const auto word = entry.at(1).get<Word>();
        program.image.segments.push_back(
            {entry.at(0).get<Address>(),
             {static_cast<std::uint8_t>(word), static_cast<std::uint8_t>(word >> 8)}});
    }
    return program;
}

/// How a run first differs from the reference; empty if it does not.
std::string first_difference(const Json& reference) {
    const Json& expected = reference.at("bus");
    const Program program = program_of(reference);
    ScriptedTerminal terminal;
    Simulation simulation{program, terminal};
    Json seen = Json::array();
    dynamic_cast<Vm1Board&>(simulation.board())
        .cpu.bus.cycles.listen(
            [&seen](const BusCycle& cycle) { seen.push_back(reference_form(cycle)); });
    const Cycles last_start = expected.at(expected.size() - 1).at(3).get<Cycles>();
    // A run that is too long has shown its difference once it has more bus cycles.
    simulation.run(last_start + 1000, [&](Cycles) { return seen.size() <= expected.size(); });

    const auto [wanted, got] =
        std::mismatch(expected.begin(), expected.end(), seen.cbegin(), seen.cend());
    if (wanted == expected.end() && got == seen.cend()) {
        return {};
    }
    return fmt::format("bus cycle {}: expected {}, got {}", wanted - expected.begin(),
                       wanted == expected.end() ? "the end" : wanted->dump(),
                       got == seen.cend() ? "the end" : got->dump());
}

} // namespace

Conformance conform(const std::filesystem::path& path) {
    Conformance result;
    for_each_case(path, "seed, wait_states, start, memory, bus", [&result](const Json& reference) {
        const auto difference = run_in_child([&](const Ask&) {
                                    return first_difference(reference);
                                }).get<std::string>();
        if (!difference.empty()) {
            result.failures.push_back(
                fmt::format("seed {}: {}", reference.value("seed", result.cases), difference));
        }
        ++result.cases;
    });
    result.passed = result.cases - result.failures.size();
    return result;
}

} // namespace callsim::pdp11
