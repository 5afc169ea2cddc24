#pragma once

#include "callsim/cpu/samson/isa/formats.hpp"
#include "callsim/sim/counter.hpp"
#include "callsim/sim/probe.hpp"
#include "callsim/sim/reset_state.hpp"

namespace callsim::samson {

/// The timer and the registers by which processes take turns.
class Scheduler : public sc_core::sc_module {
public:
    Word ready = 0;     ///< the queue of processes that can run
    Word processes = 1; ///< those that have not ended
    /// Someone outside may free a lock, so spinning for long is no deadlock.
    bool may_be_released = false;

    Counter transfers{"transfers"};
    Counter process_switches{"process_switches"};
    Counter preemptions{"preemptions"};
    Counter spins{"spins"}; ///< attempts on a lock that was held

    Scheduler(const sc_core::sc_module_name& name, Cycles time_slice)
        : sc_module{name}, time_slice_{time_slice} {}

    void start_slice(Cycles now) { deadline_ = now + time_slice_; }
    [[nodiscard]] bool is_slice_over(Cycles now) const { return now >= deadline_; }

    /// Call as a slice ends. Throws Fault once every process has had one and done nothing but spin.
    void check_progress(std::uint64_t instructions);
    [[noreturn]] void deadlock(std::string_view what_they_do) const;

    void show(Cycles now);

private:
    Cycles time_slice_;
    Cycles deadline_ = 0;
    std::uint64_t progress_ = 0;
    Word idle_slices_ = 0;
    ResetState state_{ready, processes, deadline_, progress_, idle_slices_};

    Probe ready_probe_{"ready", 32, "The queue of processes that can run; 0 if it is empty"};
    Probe processes_probe_{"processes", 32, "How many processes there are"};
    Probe slice_over_probe_{"slice_over", 1, "The time slice has run out"};
};

} // namespace callsim::samson
