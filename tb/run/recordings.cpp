#include "callsim/run/recordings.hpp"

#include "callsim/lines/line_reports.hpp"
#include "callsim/observe/region.hpp"
#include "callsim/observe/save_file.hpp"
#include "callsim/observe/signal_names.hpp"
#include "callsim/observe/traces.hpp"
#include "callsim/run/examples.hpp"
#include "callsim/run/procedure_names.hpp"
#include "callsim/run/shell.hpp"
#include "callsim/run/statistics.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace callsim {
namespace {

bool asks_for_lines(const RecordingRequest& request) {
    return request.profiles_lines || !request.callgrind.empty();
}

bool needs_lines(const Program& program, const RecordingRequest& request) {
    return asks_for_lines(request) || (!request.report.empty() && !program.image.files.empty());
}

/// A profile by line also reads the source files that an image names.
std::vector<std::filesystem::path> files_read(const Program& program,
                                              const RecordingRequest& request) {
    std::vector<std::filesystem::path> files = program.inputs;
    if (needs_lines(program, request)) {
        files.insert(files.end(), program.image.files.begin(), program.image.files.end());
    }
    return files;
}

/// The compiler's run-time library is built in, though a user's file may have the same name.
SourceTexts sources_of(const Program& program) {
    auto library = examples();
    std::erase_if(library, [&program](const auto& file) {
        return !file.first.starts_with("runtime/") ||
               std::ranges::count(program.inputs, std::filesystem::path{file.first}) != 0;
    });
    return {program.image, library};
}

} // namespace

void show_procedures(Simulation& simulation) {
    // A processor that waited for the bus tells of a call after the cycle in which it began.
    const auto show = [&board = simulation.board(), &calls = simulation.calls()](Cycles now) {
        board.procedure.schedule(now, std::string_view{calls.procedure(calls.running()).name});
        board.call_depth.schedule(now, calls.depth());
    };
    show(0);
    simulation.processor().control.listen([show](const ControlEvent& event) { show(event.cycle); });
}

void rehearse_wave(const Simulation& simulation, const OutputFiles& outputs,
                   const RecordingRequest& request) {
    WaveRecorder::check_name(request.wave);
    outputs.rehearse(request.wave);
    if (const auto save_file = free_save_file(request.wave)) {
        outputs.rehearse(*save_file);
    }
    pick_signals(simulation.board(), request.wave_signals);
    if (!request.wave_procedure.empty()) {
        address_of(simulation.program(), request.wave_procedure);
    }
}

std::string waveform_line(const std::filesystem::path& wave) {
    return fmt::format("waveform: {} (view: {})\n", wave.string(),
                       shell_command(viewer_words(as_argument(wave))));
}

Recordings::Recordings(Simulation& simulation, const RecordingRequest& request)
    : simulation_{simulation}, outputs_{files_read(simulation.program(), request)},
      tells_lines_{asks_for_lines(request)} {
    Processor& cpu = simulation.processor();
    const Radix radix = simulation.program().machine->radix;
    const Region* region = simulation.region();
    if (region != nullptr && (asks_for_lines(request) || !request.report.empty())) {
        throw InputError{"callsim: error: a report and a profile by line cover the whole run, so "
                         "they cannot be made with a region"};
    }
    if (!request.statistics.empty()) {
        statistics_ = &outputs_.open(request.statistics);
    }
    if (!request.report.empty()) {
        report_file_ = &outputs_.open(request.report);
        command_ = request.command;
    }
    if (statistics_ != nullptr || report_file_ != nullptr) {
        simulation.profile_causes();
        if (simulation.can_tell_phases()) {
            simulation.measure_calls();
        }
    }
    if (!request.callgrind.empty()) {
        callgrind_ = &outputs_.open(request.callgrind);
    }
    if (needs_lines(simulation.program(), request)) {
        lines_ = std::make_unique<LineReports>(cpu, simulation.calls(), simulation.program().image,
                                               sources_of(simulation.program()));
    }
    if (report_file_ != nullptr) {
        report_.emplace(simulation, request.report_at, lines_.get());
    }
    if (!request.trace.empty()) {
        trace_instructions(outputs_.open(request.trace), cpu, radix);
    }
    if (!request.micro_trace.empty()) {
        trace_micro_steps(outputs_.open(request.micro_trace), cpu, radix);
    }
    if (!request.bus_trace.empty()) {
        trace_bus(outputs_.open(request.bus_trace), simulation.board());
    }
    if (!request.call_trace.empty()) {
        call_trace_.emplace(outputs_.open(request.call_trace), cpu, simulation.calls(),
                            region != nullptr ? std::optional{region->procedure()} : std::nullopt);
    }
    if (!request.chrome_trace.empty()) {
        chrome_trace_.emplace(outputs_.open(request.chrome_trace), simulation.calls(),
                              simulation.program().name);
    }
    if (request.is_wave_deferred) {
        rehearse_wave(simulation, outputs_, request);
    } else if (!request.wave.empty()) {
        record_waves(request);
    }
}

Recordings::~Recordings() = default;

std::string Recordings::annotated_source() const {
    return tells_lines_ ? lines_->annotated_source() : "";
}

void Recordings::record_waves(const RecordingRequest& request) {
    Board& board = simulation_.board();
    const Timebase& timebase = simulation_.processor().timebase();
    waves_.emplace(outputs_.open(request.wave), board, timebase, request.wave_window,
                   request.wave_signals);

    const Machine& machine = *simulation_.program().machine;
    FirstView view{machine.first_view, machine.radix.is_octal, request.wave_window.from,
                   request.wave_marker, request.wave_signals};
    view.probes.insert(view.probes.begin(), "procedure");
    save_file_ = write_save_file(outputs_, request.wave, board, timebase, view);

    show_procedures(simulation_);
    if (!request.wave_procedure.empty()) {
        record_only_in(request.wave_procedure);
    }
}

void Recordings::record_only_in(const std::string& procedure) {
    const Address address = address_of(simulation_.program(), procedure);
    waves_->pause(0, true);
    simulation_.calls().listen([this, span = ProcedureSpan{simulation_.calls(), address}](
                                   const CallStack::Change& change) mutable {
        if (const bool was_open = span.is_open();
            span.follow(change) && span.is_open() != was_open) {
            waves_->pause(change.cycle, was_open);
        }
    });
}

void Recordings::keep_up(Cycles now) {
    if (waves_) {
        waves_->advance_to(now);
    }
    if (report_) {
        report_->keep_up();
    }
    outputs_.check();
}

void Recordings::finish(const Stop& stop) {
    if (statistics_ != nullptr) {
        nlohmann::ordered_json statistics = statistics_of(simulation_, stop);
        if (tells_lines_) {
            statistics["lines"] = lines_->statistics();
        }
        statistics_->write(json_text(statistics));
    }
    if (callgrind_ != nullptr) {
        const Program& program = simulation_.program();
        callgrind_->write(lines_->callgrind(program.name, *program.machine));
    }
    if (report_) {
        report_file_->write(report_->page(stop, command_));
    }
    if (waves_) {
        waves_->finish(simulation_.processor().cycles());
    }
    if (call_trace_) {
        call_trace_->finish();
    }
    if (chrome_trace_) {
        chrome_trace_->finish(simulation_.processor().cycles());
    }
    outputs_.commit();
}

} // namespace callsim
