#include "callsim/cpu/samson/scheduler.hpp"

#include "callsim/cpu/samson/fault.hpp"

#include <fmt/format.h>

namespace callsim::samson {

void Scheduler::check_progress(std::uint64_t instructions) {
    const std::uint64_t progress = instructions - spins.value();
    idle_slices_ = progress == progress_ ? idle_slices_ + 1 : 0;
    progress_ = progress;
    if (idle_slices_ > processes && !may_be_released) {
        deadlock("spinning on a lock or waiting");
    }
}

void Scheduler::deadlock(std::string_view what_they_do) const {
    throw Fault{processes == 1
                    ? fmt::format("deadlock: the only process is {}", what_they_do)
                    : fmt::format("deadlock: all {} processes are {}", processes, what_they_do)};
}

void Scheduler::show(Cycles now) {
    ready_probe_.set(now, ready);
    processes_probe_.set(now, processes);
    slice_over_probe_.set(now, is_slice_over(now) ? 1U : 0U);
}

} // namespace callsim::samson
