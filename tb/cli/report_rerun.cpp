#include "callsim/cli/report_rerun.hpp"

#include "callsim/cli/signals.hpp"
#include "callsim/run/report/steps.hpp"
#include "callsim/run/rerun.hpp"

#include <nlohmann/json.hpp>

namespace callsim::cli {
namespace {

nlohmann::ordered_json record_passages(const Program& program, const nlohmann::ordered_json& order,
                                       const Ask& should_stop) {
    std::vector<report::Passage> wanted;
    for (const Cycles from : order["moments"]) {
        wanted.push_back(report::Steps::later_passage("burst", from));
    }
    ReplayedTerminal terminal{input_log_in(order["input"])};
    Simulation simulation{program, terminal};
    const report::Steps steps{simulation, std::move(wanted)};
    simulation.run(order["limit"], [&, goes_on = asking_seldom(should_stop)](Cycles) {
        return !std::ranges::all_of(steps.passages(), &report::Passage::is_full) && goes_on();
    });
    auto passages = nlohmann::ordered_json::array();
    for (const report::Passage& passage : steps.passages()) {
        passages.push_back(passage.json());
    }
    return passages;
}

} // namespace

ReportRerun::ReportRerun(const Program& program)
    : spare_{[&program](const nlohmann::ordered_json& order, const Ask& should_stop) {
          return record_passages(program, order, should_stop);
      }} {}

void ReportRerun::complete(RunReport& report, const InputLog& input, Cycles limit) {
    const std::vector<Cycles> moments = report.moments_missed();
    if (moments.empty()) {
        return;
    }
    forget_interrupt();
    const auto passages =
        spare_.run({{"moments", moments}, {"input", parcel_of(input)}, {"limit", limit}},
                   [](const nlohmann::ordered_json&) { return was_interrupted(); });
    for (const nlohmann::ordered_json& passage : passages) {
        report.add_passage(passage);
    }
}

} // namespace callsim::cli
