#include "callsim/run/run_report.hpp"

#include "callsim/report/page.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/sim/hierarchy.hpp"

#include <nlohmann/json.hpp>

namespace callsim {
namespace {

using ReportJson = nlohmann::ordered_json;

constexpr std::size_t most_steps = 300;
constexpr std::size_t frames_a_step = 6;
constexpr std::size_t most_kept_events = 4000;
constexpr std::size_t most_reported_procedures = 1000;
constexpr std::size_t longest_name = 80;

std::string brief(const std::string& name) {
    return report::shortened(name, longest_name);
}

/// Until the first step, only the latest are of use.
template <typename Event>
void keep(std::vector<Event>& events, const Event& event, bool has_steps) {
    if (events.size() == most_kept_events && !has_steps) {
        events.erase(events.begin(), events.begin() + most_kept_events / 2);
    }
    if (events.size() < most_kept_events) {
        events.push_back(event);
    }
}

ReportJson json_of(const stack::Ring& ring, Radix radix) {
    ReportJson words = ReportJson::array();
    for (const stack::Ring::Word& word : ring.words) {
        words.push_back({{"value", cells_of(word.slot, radix)[1]},
                         {"is_resident", word.slot.role == stack::Role::resident},
                         {"procedure", brief(word.procedure)},
                         {"depth", word.depth}});
    }
    return {{"name", ring.name},
            {"registers", ring.registers},
            {"top", ring.top ? ReportJson(*ring.top) : ReportJson{}},
            {"stored", ring.stored},
            {"words", std::move(words)}};
}

ReportJson json_of(const stack::Frame& frame, Radix radix) {
    ReportJson slots = ReportJson::array();
    for (stack::Slot slot : frame.slots) {
        slot.name = brief(slot.name);
        slots.push_back(cells_of(slot, radix));
    }
    return {{"procedure", brief(frame.procedure)},
            {"depth", frame.depth},
            {"place", report::shortened(place_of(frame, radix), 3 * longest_name)},
            {"slots", std::move(slots)}};
}

/// The busiest procedures only, if there are very many.
ReportJson statistics_that_fit(const Simulation& simulation, const Stop& stop) {
    ReportJson statistics = statistics_of(simulation, stop);
    statistics.erase("host");
    auto& procedures = statistics["procedures"].get_ref<ReportJson::array_t&>();
    std::ranges::stable_sort(procedures, std::greater{}, [](const ReportJson& procedure) {
        return procedure["own_cycles"].get<Cycles>();
    });
    procedures.resize(std::min(procedures.size(), most_reported_procedures));
    for (ReportJson& procedure : procedures) {
        procedure["name"] = brief(procedure["name"]);
    }
    return statistics;
}

} // namespace

RunReport::RunReport(Simulation& simulation)
    : simulation_{simulation}, tree_{simulation.calls()}, history_{simulation.processor(),
                                                                   simulation.calls()},
      reader_{*simulation.program().machine, simulation.board(), simulation.program().image,
              simulation.calls()},
      last_running_{simulation.program().entry()} {
    for (const Image::Note& note : simulation.program().image.notes) {
        if (note.kind == "library") {
            library_.insert(note.address);
        }
    }
    Processor& cpu = simulation.processor();
    cpu.control.listen([this](const ControlEvent& event) { note_control(event); });
    cpu.executed.listen(
        [this](const Execution& done) { keep(instructions_, done, !steps_.empty()); });
    for (Tap<Transfer>* tap : find_all<Tap<Transfer>>(cpu)) {
        tap->listen(
            [this](const Transfer& transfer) { keep(transfers_, transfer, !steps_.empty()); });
    }
}

void RunReport::note_control(const ControlEvent& event) {
    if (steps_.size() == most_steps) {
        return;
    }
    const CallStack& calls = simulation_.calls();
    const Address running = calls.procedure(calls.running()).address;
    const Address left = std::exchange(last_running_, running);
    const auto is_own = [this](Address address) {
        return library_.empty() ||
               (!library_.contains(address) && simulation_.program().image.source_of(address));
    };
    const std::size_t last_depth = steps_.empty() ? 0 : steps_.back().view.frames.front().depth;
    const bool is_boot = steps_.empty() && running == simulation_.program().entry();
    if ((event.kind == ControlEvent::Kind::context_switch && !is_boot) ||
        (is_own(running) && is_own(left) && (calls.depth() != last_depth || left != running))) {
        steps_.push_back({event.cycle, event.kind, reader_.read(event.target, frames_a_step)});
    }
}

RunReport::Json RunReport::flame(Cycles end) const {
    Json nodes = Json::array();
    for (const CallTree::Node& node : tree_.nodes(end)) {
        nodes.push_back(
            {nodes.empty() ? "all" : brief(simulation_.calls().procedure(node.procedure).name),
             node.parent, node.own_cycles});
    }
    return nodes;
}

RunReport::Json RunReport::history(Cycles end) {
    history_.note(end);
    Json intervals = Json::array();
    for (const DepthHistory::Interval& each : history_.intervals()) {
        intervals.push_back({each.least_depth, each.most_depth, each.spilled, each.filled});
    }
    return {{"interval", history_.interval_cycles()},
            {"has_spills", history_.has_spills()},
            {"intervals", std::move(intervals)}};
}

/// As JSON text. They are most of the page, and a tree of them all is slow to build and to free.
std::string RunReport::steps() const {
    constexpr std::array kinds = {"call", "return", "unwind", "swap", "switch"};
    const Radix radix = simulation_.program().machine->radix;
    std::string all;
    for (const Step& step : steps_) {
        Json one = {{"cycle", step.cycle},
                    {"kind", kinds.at(static_cast<std::size_t>(step.kind))},
                    {"frames", Json::array()},
                    {"rings", Json::array()}};
        for (const stack::Frame& frame : step.view.frames) {
            one["frames"].push_back(json_of(frame, radix));
        }
        for (const stack::Ring& ring : step.view.rings) {
            one["rings"].push_back(json_of(ring, radix));
        }
        const std::string text = report::script_json(one);
        if (all.size() + text.size() > report::max_data_bytes / 2) {
            break;
        }
        all.append(all.empty() ? "" : ",").append(text);
    }
    return '[' + all + ']';
}

/// The first call that calls nothing else, with the instructions just before and after it.
RunReport::Json RunReport::one_call() const {
    constexpr std::ptrdiff_t before = 4;
    constexpr std::ptrdiff_t most_instructions = 40;
    using enum ControlEvent::Kind;
    auto entry = std::ranges::adjacent_find(steps_, [this](const Step& one, const Step& next) {
        return one.kind == call && next.kind == ret && next.cycle < instructions_.back().end;
    });
    const Cycles back = entry != steps_.end() ? std::next(entry)->cycle : never;
    entry = entry != steps_.end() ? entry : std::ranges::find(steps_, call, &Step::kind);
    if (entry == steps_.end() || instructions_.empty() || entry->cycle > instructions_.back().end) {
        return {};
    }
    const auto ending_after = [this](Cycles cycle) {
        return std::ranges::lower_bound(instructions_, cycle, {}, &Execution::end) -
               instructions_.begin();
    };
    const std::ptrdiff_t first = std::max<std::ptrdiff_t>(ending_after(entry->cycle) - before, 0);
    const std::ptrdiff_t last = std::min(
        {ending_after(back) + 2, first + most_instructions, std::ssize(instructions_) - 1});
    const Radix radix = simulation_.program().machine->radix;
    Json call_json = {{"procedure", brief(entry->view.frames.front().procedure)},
                      {"instructions", Json::array()},
                      {"transfers", Json::array()}};
    for (std::ptrdiff_t index = first; index <= last; ++index) {
        const Execution& done = instructions_[index];
        call_json["instructions"].push_back(
            {done.start, done.end, simulation_.processor().disassemble(done.pc)});
    }
    for (const Transfer& transfer : transfers_) {
        if (transfer.start >= instructions_[first].start &&
            transfer.start < instructions_[last].end) {
            call_json["transfers"].push_back({transfer.start, transfer.start + transfer.length,
                                              transfer.initiator, name_of(transfer.kind),
                                              radix(transfer.address), radix(transfer.data)});
        }
    }
    return call_json;
}

std::string RunReport::page(const Stop& stop, const std::string& command) {
    const Cycles end = simulation_.processor().cycles();
    std::string data = report::script_json({{"program", simulation_.program().name},
                                            {"command", command},
                                            {"ending", describe_stop(simulation_, stop)},
                                            {"statistics", statistics_that_fit(simulation_, stop)},
                                            {"flame", flame(end)},
                                            {"history", history(end)},
                                            {"call", one_call()}});
    data.insert(data.size() - 1, ",\"steps\":" + steps());
    return report::page_around("run.html", {"run.js", "flame.js", "steps.js", "bus.js"},
                               std::move(data));
}

} // namespace callsim
