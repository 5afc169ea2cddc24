#pragma once

#include "callsim/observe/call_tree.hpp"
#include "callsim/observe/depth_history.hpp"
#include "callsim/observe/stack/stack_reader.hpp"
#include "callsim/run/simulation.hpp"

#include <nlohmann/json_fwd.hpp>

namespace callsim {

class LineReports;

namespace report {
class CallOnBus;
class SpillBursts;
class Steps;
} // namespace report

/// Watches a run, and makes its HTML report. What it keeps is bounded, however long the run.
class RunReport {
public:
    /// Make it before the run starts. It keeps the first steps of the stack, and those from the
    /// given cycle on. The lines must outlive it.
    explicit RunReport(Simulation& simulation, std::optional<Cycles> also_from = {},
                       const LineReports* lines = nullptr);
    ~RunReport();

    /// Call every so often with the kernel paused, or else the run is several times slower.
    void keep_up();

    /// Once the run has ended: where its worst bursts of spills begin, if it lacks their steps.
    [[nodiscard]] std::vector<Cycles> moments_missed();
    /// Takes the steps that another run has recorded there.
    void add_passage(std::string json);

    [[nodiscard]] std::string page(const Stop& stop, const std::string& command);

private:
    void note_spills(Cycles now);
    void note_end();
    [[nodiscard]] std::string passages(const Stop& stop) const;

    Simulation& simulation_;
    const LineReports* lines_;
    CallTree tree_;
    DepthHistory history_;
    std::unique_ptr<report::SpillBursts> bursts_;
    std::unique_ptr<report::CallOnBus> call_;
    std::unique_ptr<report::Steps> steps_;
    std::vector<std::string> added_passages_;
};

} // namespace callsim
