#include "callsim/cli/commands.hpp"
#include "callsim/cli/host_terminal.hpp"
#include "callsim/cli/report_rerun.hpp"
#include "callsim/cli/signals.hpp"
#include "callsim/cli/triggered_wave.hpp"
#include "callsim/observe/region.hpp"
#include "callsim/run/profile_table.hpp"
#include "callsim/run/shell.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <utility>

namespace callsim::cli {
namespace {

/// A line that counts the cycles of a long run, for a person who is watching.
class Progress {
public:
    /// It would garble what the guest prints on the same screen, so it gives way to that.
    void update(Cycles now, const HostTerminal& terminal) {
        if (!is_watched_ || (shares_screen_ && terminal.has_printed())) {
            return erase();
        }
        if (const auto time = Clock::now(); time > next_) {
            next_ = time + std::chrono::milliseconds{250};
            is_shown_ = true;
            fmt::print(stderr, "{} million cycles; Ctrl-C stops\r", now / 1'000'000);
        }
    }

    void erase() {
        if (std::exchange(is_shown_, false)) {
            fmt::print(stderr, "\033[K");
        }
    }

private:
    using Clock = std::chrono::steady_clock;

    bool is_watched_ = isatty(STDERR_FILENO) != 0;
    bool shares_screen_ = isatty(STDOUT_FILENO) != 0;
    bool is_shown_ = false;
    Clock::time_point next_ = Clock::now() + std::chrono::seconds{1};
};

/// Gives a report what only the end of the run can tell.
void complete_report(Recordings& recordings, ReportRerun& rerun, const RunOptions& options,
                     const InputLog& input, Cycles limit) {
    std::vector<std::string> words = command_words(options.program);
    words.insert(words.begin(), {"callsim", "run"});
    recordings.set_command(repeat_command(words, limit, input) + guest_arguments(options.program));
    rerun.complete(*recordings.report(), input, limit);
}

RecordingRequest recordings_for(const RunOptions& options) {
    RecordingRequest request = options.recordings;
    request.profiles_lines = request.profiles_lines || options.prints_source;
    request.is_wave_deferred = options.trigger.event.has_value();
    return request;
}

void print_summary(const Simulation& simulation, const Stop& stop) {
    const Processor& cpu = simulation.processor();
    fmt::print(stderr, "{}: {}\n{} cycles, {} instructions\n", simulation.program().machine->name,
               describe_stop(simulation, stop), cpu.cycles(), cpu.instructions());
    if (const Region* region = simulation.region()) {
        const RunFigures figures = region->figures();
        fmt::print(stderr, "in {}, entered {} time{}: {} cycles, {} instructions\n",
                   simulation.program().settings.get(region_setting), region->entries(),
                   region->entries() == 1 ? "" : "s", total(figures.account),
                   figures.readings.instructions);
    }
    if (simulation.program().microcode) {
        fmt::print(stderr, "with your microcode, so these are not the machine's own cycles\n");
    }
}

} // namespace

int run(const RunOptions& options) {
    if (options.recordings.wave_window.from >= options.recordings.wave_window.to) {
        throw InputError{"callsim: error: --wave-to must be later than --wave-from"};
    }
    Program program = prepare_program(options.program);
    if (options.trigger.event || !options.recordings.report.empty()) {
        program.invocation.prepare_for_rerun();
    }
    HostTerminal terminal;
    std::optional<TriggeredWave> triggered;
    if (options.trigger.event) {
        triggered.emplace(program, terminal, options);
    }
    LoggedTerminal console{triggered ? triggered->console() : terminal};
    std::optional<ReportRerun> report_rerun;
    if (options.recordings.report.empty()) {
        console.close_log();
    } else {
        report_rerun.emplace(program);
    }
    Simulation simulation{program, console};
    catch_interrupts();
    Recordings recordings{simulation, recordings_for(options)};
    if (!options.errors.empty()) {
        terminal.keep_errors_in(recordings.open(options.errors));
    }
    StackWatch stack{simulation, options.stack, [&terminal](const std::string& text) {
                         std::fflush(stdout);
                         fmt::print(stderr, "{}{}", terminal.is_mid_line() ? "\n" : "", text);
                     }};
    if (triggered) {
        triggered->watch(simulation);
    }
    if (options.prints_profile) {
        simulation.profile_causes();
    }
    for (const std::string& warning : program.warnings) {
        fmt::print(stderr, "{}\n", warning);
    }

    Progress progress;
    const Stop stop = stack.run(options.max_cycles, [&](Cycles now) {
        progress.update(now, terminal);
        flush_standard_output();
        recordings.keep_up(now);
        if (triggered) {
            triggered->keep_up(now);
        }
        return !was_interrupted();
    });
    progress.erase();
    flush_standard_output();
    if (report_rerun) {
        const bool is_cut = stop.reason == Stop::Reason::interrupt;
        complete_report(recordings, *report_rerun, options, console.log(),
                        is_cut ? simulation.processor().timebase().now() : options.max_cycles);
    }
    recordings.finish(stop);
    if (options.at_end) {
        options.at_end(simulation);
    }

    if (terminal.is_mid_line()) {
        fmt::print(stderr, "\n");
    }
    print_summary(simulation, stop);
    fmt::print(stderr, "{}{}", stack.last_words(stop),
               options.prints_profile ? profile_table(simulation) : "");
    if (options.prints_source) {
        fmt::print(stderr, "{}", recordings.annotated_source());
    }
    if (stop.reason == Stop::Reason::mismatch) {
        fmt::print(stderr, "replay: {}\n",
                   replay_command(program_invocation_name, options.program,
                                  simulation.processor().cycles()));
    }
    if (triggered) {
        triggered->finish(simulation.processor(), stop);
    } else if (!recordings.save_file().empty()) {
        fmt::print(stderr, "{}", waveform_line(options.recordings.wave));
    }
    if (!options.recordings.report.empty()) {
        fmt::print(stderr, "report: {}\n", options.recordings.report.string());
    }
    return triggered && was_interrupted() ? interrupted : exit_status_of(stop);
}

} // namespace callsim::cli
