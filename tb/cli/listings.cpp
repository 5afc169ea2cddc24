#include "callsim/cli/commands.hpp"
#include "callsim/devices/scripted_terminal.hpp"
#include "callsim/observe/signal_names.hpp"
#include "callsim/run/configuration.hpp"
#include "callsim/run/examples.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace callsim::cli {
namespace {

void print_settings(const Machine& machine) {
    fmt::print("{}:\n", machine.name);
    const Settings settings = machine.settings();
    for (const Settings::Entry& entry : settings.entries()) {
        fmt::print(
            "  {} = {}  ({})\n      {}\n", entry.name, to_text(entry.value),
            range_of(entry.declaration),
            std::visit([](const auto& setting) { return setting.description; }, entry.declaration));
    }
}

/// An example's first line is a comment that says what it shows.
std::string_view summary_of(std::string_view source) {
    const std::string_view line = source.substr(0, source.find('\n'));
    return line.substr(std::min(line.find_first_not_of(";*# \t"), line.size()));
}

} // namespace

int list_machines() {
    for (const Machine& machine : machines()) {
        fmt::print("{:<8} {}\n{:8} accuracy: {}\n{:8} source: {}\n", machine.name, machine.models,
                   "", machine.accuracy, "", fmt::join(machine.source_extensions, " "));
    }
    fmt::print("\nboards, for --board:\n");
    for (const std::string& board : board_presets()) {
        fmt::print("{:<8} {}\n", board, summary_of(read_example("boards/" + board + ".toml")));
    }
    return succeeded;
}

int list_settings(const std::string& machine) {
    for (const Machine& each :
         machine.empty() ? machines() : std::span{&find_machine(machine), 1}) {
        print_settings(each);
    }
    return succeeded;
}

int list_signals(const ProgramRequest& request, const std::vector<std::string>& patterns) {
    const Configuration configuration{request};
    const std::string name = request.machine.empty() ? configuration.machine() : request.machine;
    if (name.empty()) {
        throw InputError{"callsim: error: name a machine with --machine"};
    }
    const Machine& machine = find_machine(name);
    const Settings settings = configuration.settings_for(machine);
    const KernelClaim kernel;
    ScriptedTerminal terminal;
    const std::unique_ptr<Board> board = machine.make_board(settings, terminal);
    const std::vector<WaveSignal> signals = pick_signals(*board, patterns);
    std::size_t longest = 0;
    for (const WaveSignal& signal : signals) {
        longest = std::max(longest, signal.name.size());
    }
    for (const WaveSignal& signal : signals) {
        fmt::print("{:<{}}  {:>4}  {}\n", signal.name, longest,
                   signal.width == Probe::text ? "text" : std::to_string(signal.width),
                   signal.description);
    }
    return succeeded;
}

int list_examples(const std::filesystem::path& folder) {
    if (!folder.empty()) {
        write_examples(folder);
        fmt::print(stderr, "wrote {} files under {}\n", examples().size(), folder.string());
        return succeeded;
    }
    for (const auto& [name, source] : examples()) {
        if (name.starts_with("programs/")) {
            fmt::print("firmware/{:<38} {}\n", name, summary_of(source));
        }
    }
    fmt::print(stderr, "\"callsim examples -o firmware\" writes them out.\n");
    return succeeded;
}

} // namespace callsim::cli
