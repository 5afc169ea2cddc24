#pragma once

#include "callsim/observe/probe_history.hpp"
#include "callsim/run/procedure_names.hpp"
#include "callsim/run/simulation.hpp"

namespace callsim {

/// Watches a run for the first cycle of an event; docs/waves.md lists them.
class Trigger {
public:
    /// Make it before the run. Throws InputError for an event that makes no sense on this board.
    Trigger(Simulation& simulation, const std::string& event);
    Trigger(const Trigger&) = delete;
    Trigger& operator=(const Trigger&) = delete;

    /// Call every so often with the kernel paused, and once the run has ended.
    void keep_up(Cycles now);
    void finish(const Stop& stop);

    [[nodiscard]] const std::optional<Cycles>& cycle() const { return cycle_; }
    /// Says that the event never happened, with how near it came.
    [[nodiscard]] std::string miss() const;

private:
    void watch_calls(const std::string& entry);
    void watch_pc(Address address);
    void watch_writes(Address address);
    void watch_spills();
    void watch_signal(const std::string& name, const std::string& value);
    void search_history(Cycles end);
    void fire(Cycles cycle) { cycle_ = cycle_.value_or(cycle); }
    [[noreturn]] void refuse(const std::string& flaw) const;

    Simulation& simulation_;
    std::string event_;
    std::optional<Cycles> cycle_;
    /// For what only the end of the run can tell.
    std::function<void(const Stop&)> at_end_;

    std::optional<ProcedureEntry> entry_;
    Cycles last_retirement_ = 0;
    std::optional<ProbeHistory> history_;
    std::function<bool(const ProbeHistory::Level&)> is_sought_;
};

} // namespace callsim
