#pragma once

#include "callsim/run/child.hpp"
#include "callsim/run/input_log.hpp"
#include "callsim/run/run_report.hpp"

namespace callsim::cli {

/// A run's worst bursts are known only when it has ended, so a second run records their steps.
class ReportRerun {
public:
    /// Make it before the simulation.
    explicit ReportRerun(const Program& program);

    /// The limit is where the first run was cut short, if it was. After a new Ctrl-C, the report
    /// goes without those steps.
    void complete(RunReport& report, const InputLog& input, Cycles limit);

private:
    SpareProcess spare_;
};

} // namespace callsim::cli
