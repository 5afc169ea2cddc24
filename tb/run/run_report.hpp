#pragma once

#include "callsim/observe/call_tree.hpp"
#include "callsim/observe/depth_history.hpp"
#include "callsim/observe/stack/stack_reader.hpp"
#include "callsim/run/simulation.hpp"

#include <nlohmann/json_fwd.hpp>

#include <unordered_set>

namespace callsim {

/// Watches a run, and makes its HTML report. What it keeps is bounded, however long the run.
class RunReport {
public:
    /// Make it before the run starts.
    explicit RunReport(Simulation& simulation);

    [[nodiscard]] std::string page(const Stop& stop, const std::string& command);

private:
    using Json = nlohmann::ordered_json;

    /// The stack just after a call, a return or a switch.
    struct Step {
        Cycles cycle;
        ControlEvent::Kind kind;
        stack::StackView view;
    };

    void note_control(const ControlEvent& event);
    [[nodiscard]] Json flame(Cycles end) const;
    [[nodiscard]] Json history(Cycles end);
    [[nodiscard]] std::string steps() const;
    [[nodiscard]] Json one_call() const;

    Simulation& simulation_;
    CallTree tree_;
    DepthHistory history_;
    stack::StackReader reader_;
    std::unordered_set<Address> library_; ///< a compiler's own routines, which are stepped over
    Address last_running_;
    std::vector<Step> steps_;
    std::vector<Transfer> transfers_; ///< the first of the run, from shortly before its first call
    std::vector<Execution> instructions_;
};

} // namespace callsim
