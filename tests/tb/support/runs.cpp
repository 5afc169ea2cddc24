#include "callsim/testing_runs/runs.hpp"

#include "callsim/observe/traces.hpp"
#include "callsim/run/examples.hpp"
#include "callsim/run/microcode_file.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/sim/hierarchy.hpp"

#include <nlohmann/json.hpp>

namespace callsim::testing {
namespace {

Assignments with_protocol_check(Assignments settings) {
    settings.insert(settings.begin(), "bus.check=true");
    return settings;
}

} // namespace

Program program_from(const std::string& name, const std::string& source,
                     const Assignments& settings, const std::string& machine) {
    return prepare_program(
        {.path = name, .machine = machine, .assignments = with_protocol_check(settings)},
        [&](const std::filesystem::path& path) {
            return path == name ? source : read_example(path);
        });
}

Program firmware(const std::string& path, const Assignments& settings, const std::string& machine) {
    return prepare_program(
        {.path = path, .machine = machine, .assignments = with_protocol_check(settings)},
        read_example);
}

Program with_microcode(Program program, const std::string& text) {
    program.microcode = std::make_shared<const microcode::Source>(
        parse_microcode("t.ucode", text, program.machine->name));
    return program;
}

std::string conduct_of(const Program& program, Cycles limit) {
    Run run{program};
    nlohmann::ordered_json results = run.until(limit).results();
    results.erase("accuracy");
    results.erase("microcode");
    return results.dump(1) + run.output() + run.bus_trace();
}

Run::Run(Program program, std::string input)
    : program_{std::move(program)}, terminal_{std::move(input)}, simulation_{program_, terminal_} {
    for (Tap<Transfer>* tap : find_all<Tap<Transfer>>(simulation_.board())) {
        tap->listen([this](const Transfer& transfer) { bus_trace_ += bus_trace_row(transfer); });
    }
}

Run& Run::until(Cycles limit) {
    stop_ = simulation_.run(limit);
    return *this;
}

std::uint64_t Run::reg(std::string_view name) const {
    return results()["registers"].at(std::string{name});
}

std::uint16_t Run::word(Address address) const {
    std::array<unsigned char, 2> bytes{};
    if (simulation_.board().peek(address, bytes) != bytes.size()) {
        throw std::out_of_range{"no memory at " + std::to_string(address)};
    }
    return static_cast<std::uint16_t>(bytes[0] | bytes[1] << 8);
}

Address Run::label(std::string_view name) const {
    const auto symbol = std::ranges::find(program_.image.symbols, name, &Image::Symbol::name);
    if (symbol == program_.image.symbols.end()) {
        throw std::out_of_range{"no symbol " + std::string{name}};
    }
    return symbol->value;
}

nlohmann::ordered_json Run::results() const {
    nlohmann::ordered_json statistics = statistics_of(simulation_, stop_);
    statistics.erase("host");
    statistics.erase("settings");
    return statistics;
}

} // namespace callsim::testing
