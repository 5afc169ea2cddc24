#pragma once

#include "callsim/devices/scripted_terminal.hpp"
#include "callsim/run/simulation.hpp"

#include <nlohmann/json_fwd.hpp>

namespace callsim::testing {

using Assignments = std::vector<std::string>;

// Both turn the protocol checkers on.

/// Builds source that is given as text; the name's extension tells its language.
Program program_from(const std::string& name, const std::string& source,
                     const Assignments& settings = {}, const std::string& machine = {});

/// Builds a file under firmware/. The machine is needed where the file does not tell.
Program firmware(const std::string& path, const Assignments& settings = {},
                 const std::string& machine = {});

/// The program with a user's microcode, which messages call "t.ucode".
Program with_microcode(Program program, const std::string& text);

/// The statistics and the bus trace of a run, without what they say of microcode.
std::string conduct_of(const Program& program, Cycles limit);

/// A program on its board, with its console and its bus trace kept.
class Run {
public:
    explicit Run(Program program, std::string input = {});

    /// Runs to the end, or to a limit that no test should reach unawares.
    Run& until(Cycles limit = 20'000'000);

    [[nodiscard]] Simulation& simulation() { return simulation_; }
    [[nodiscard]] const Stop& stop() const { return stop_; }
    [[nodiscard]] Cycles cycles() const { return simulation_.processor().cycles(); }
    [[nodiscard]] const std::string& output() const { return terminal_.output(); }
    [[nodiscard]] const std::string& bus_trace() const { return bus_trace_; }

    [[nodiscard]] std::uint64_t reg(std::string_view name) const;
    [[nodiscard]] std::uint16_t word(Address address) const;
    [[nodiscard]] Address label(std::string_view name) const;

    /// The statistics without `host` and `settings`: all that equal runs have in common.
    [[nodiscard]] nlohmann::ordered_json results() const;

private:
    Program program_;
    ScriptedTerminal terminal_;
    Simulation simulation_;
    Stop stop_;
    std::string bus_trace_;
};

} // namespace callsim::testing
