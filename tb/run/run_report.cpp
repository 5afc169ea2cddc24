#include "callsim/run/run_report.hpp"

#include "callsim/lines/line_reports.hpp"
#include "callsim/report/page.hpp"
#include "callsim/run/report/call_on_bus.hpp"
#include "callsim/run/report/spill_bursts.hpp"
#include "callsim/run/report/steps.hpp"
#include "callsim/run/statistics.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

namespace callsim {
namespace {

using ReportJson = nlohmann::ordered_json;

/// The busiest procedures. The rest of the page names each by its place among them.
class ReportedProcedures {
public:
    /// Leaves only those in the statistics.
    ReportedProcedures(ReportJson& statistics, const CallStack& calls) : calls_{calls} {
        constexpr std::size_t most = 1000;
        auto& procedures = statistics["procedures"].get_ref<ReportJson::array_t&>();
        std::ranges::stable_sort(procedures, std::greater{}, [](const ReportJson& procedure) {
            return procedure["own_cycles"].get<Cycles>();
        });
        procedures.resize(std::min(procedures.size(), most));
        for (ReportJson& procedure : procedures) {
            procedure["name"] = report::brief_name(procedure["name"]);
            places_.emplace(procedure["address"], static_cast<int>(places_.size()));
        }
    }

    /// -1 for any other.
    [[nodiscard]] int place_of(CallStack::Index procedure) const {
        const auto found = places_.find(calls_.procedure(procedure).address);
        return found == places_.end() ? -1 : found->second;
    }

    /// The one for which most words were spilled, and how many.
    [[nodiscard]] ReportJson
    chief_of(const std::map<CallStack::Index, std::uint64_t>& spilled_for) const {
        const auto most =
            std::ranges::max_element(spilled_for, {}, [](const auto& each) { return each.second; });
        return most == spilled_for.end() ? ReportJson{}
                                         : ReportJson{place_of(most->first), most->second};
    }

private:
    const CallStack& calls_;
    std::map<Address, int> places_;
};

ReportJson flame_of(const std::vector<CallTree::Node>& nodes, const ReportedProcedures& reported) {
    ReportJson paths = ReportJson::array();
    std::map<std::pair<std::size_t, int>, Cycles> folded;
    std::vector<std::size_t> places; // of each node among the paths
    for (const CallTree::Node& node : nodes) {
        places.push_back(paths.size());
        const int procedure = reported.place_of(node.procedure);
        if (node.is_folded) {
            folded[{places[node.parent], procedure}] += node.own_cycles;
        } else {
            paths.push_back({procedure, places[node.parent], node.own_cycles});
        }
    }
    for (const auto& [place, cycles] : folded) {
        paths.push_back({place.second, place.first, cycles, true});
    }
    return paths;
}

ReportJson history_of(const DepthHistory& history, const ReportedProcedures& reported) {
    ReportJson intervals = ReportJson::array();
    for (const DepthHistory::Interval& each : history.intervals()) {
        intervals.push_back({each.least_depth, each.most_depth, each.spilled, each.filled,
                             reported.chief_of(each.spilled_for)});
    }
    return {{"interval", history.interval_cycles()}, {"intervals", std::move(intervals)}};
}

ReportJson bursts_of(const report::SpillBursts& bursts, const ReportedProcedures& reported) {
    ReportJson all = ReportJson::array();
    for (const report::SpillBursts::Burst& burst : bursts.largest()) {
        all.push_back({{"from", burst.from},
                       {"to", burst.to},
                       {"words", burst.words},
                       {"chief", reported.chief_of(burst.spilled_for)}});
    }
    return all;
}

/// As many of the busiest lines as there is room for, in the order of the source.
ReportJson lines_that_fit(ReportJson lines) {
    constexpr std::size_t most_bytes = 500'000;
    constexpr std::size_t longest_line = 200;
    std::vector<std::size_t> order(lines.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{},
                             [&](std::size_t at) { return lines[at]["cycles"].get<Cycles>(); });
    std::size_t bytes = 0;
    order.erase(std::ranges::find_if(order,
                                     [&](std::size_t at) {
                                         ReportJson& line = lines[at];
                                         line["text"] =
                                             report::shortened(line["text"], longest_line);
                                         bytes += report::script_json(line).size();
                                         return bytes > most_bytes;
                                     }),
                order.end());
    std::ranges::sort(order);
    ReportJson kept = ReportJson::array();
    for (const std::size_t at : order) {
        kept.push_back(std::move(lines[at]));
    }
    return {{"count", lines.size()}, {"kept", std::move(kept)}};
}

std::vector<report::Passage> first_passages(std::optional<Cycles> also_from) {
    std::vector<report::Passage> passages{{"start", 0, 300, 900'000}};
    if (also_from) {
        passages.push_back(report::Steps::later_passage("asked", *also_from));
    }
    return passages;
}

} // namespace

RunReport::RunReport(Simulation& simulation, std::optional<Cycles> also_from,
                     const LineReports* lines)
    : simulation_{simulation}, lines_{lines}, tree_{simulation.calls()},
      history_{simulation.processor(), simulation.calls()},
      bursts_{std::make_unique<report::SpillBursts>()}, call_{std::make_unique<report::CallOnBus>(
                                                            simulation)},
      steps_{std::make_unique<report::Steps>(
          simulation, first_passages(also_from),
          [this](const ControlEvent& event) { call_->note_step(event); })} {
    if (history_.has_spills()) {
        simulation.processor().control.listen(
            [this](const ControlEvent& event) { note_spills(event.cycle); });
    }
}

RunReport::~RunReport() = default;

void RunReport::keep_up() {
    call_->keep_up();
}

void RunReport::note_spills(Cycles now) {
    const DepthHistory::Interval& latest = history_.intervals().back();
    bursts_->note(now, simulation_.calls().running(), latest.spilled, latest.filled);
}

/// Words may have moved since the last call or return.
void RunReport::note_end() {
    history_.note(simulation_.processor().cycles());
    note_spills(simulation_.processor().cycles());
}

std::vector<Cycles> RunReport::moments_missed() {
    note_end();
    std::vector<Cycles> moments;
    for (const report::SpillBursts::Burst& burst : bursts_->largest()) {
        if (!steps_->passages().front().covers(burst.from, burst.to)) {
            moments.push_back(burst.from);
        }
    }
    return moments;
}

void RunReport::add_passage(std::string json) {
    added_passages_.push_back(std::move(json));
}

std::string RunReport::passages(const Stop& stop) const {
    std::vector<std::string> all;
    for (const report::Passage& passage : steps_->passages()) {
        all.push_back(passage.json());
    }
    all.insert(all.end(), added_passages_.begin(), added_passages_.end());
    if (stop.reason == Stop::Reason::fault) {
        all.push_back(steps_->at_fault(stop).json());
    }
    return fmt::format("[{}]", fmt::join(all, ","));
}

std::string RunReport::page(const Stop& stop, const std::string& command) {
    const Cycles end = simulation_.processor().cycles();
    note_end();
    ReportJson statistics = statistics_of(simulation_, stop);
    statistics.erase("host");
    const std::size_t procedure_count = statistics["procedures"].size();
    const ReportedProcedures reported{statistics, simulation_.calls()};
    std::string data = report::script_json(
        {{"program", simulation_.program().name},
         {"command", command},
         {"ending", describe_stop(simulation_, stop)},
         {"statistics", std::move(statistics)},
         {"procedure_count", procedure_count},
         {"lines", lines_ != nullptr ? lines_that_fit(lines_->statistics()) : ReportJson{}},
         {"flame", flame_of(tree_.nodes(end), reported)},
         {"history", history_of(history_, reported)},
         {"bursts", bursts_of(*bursts_, reported)},
         {"step_count", steps_->count()},
         {"call", call_->json()}});
    data.insert(data.size() - 1, ",\"passages\":" + passages(stop));
    return report::page_around(
        "run.html", {"run.js", "lines.js", "flame.js", "steps.js", "history.js", "bus.js"},
        std::move(data));
}

} // namespace callsim
