#include "callsim/debug/session.hpp"

#include <utility>

namespace callsim::debug {

Session::Session(Simulation& simulation, Cycles max_cycles, std::function<bool()> should_stop)
    : simulation_{simulation}, max_cycles_{max_cycles},
      should_stop_{std::move(should_stop)}, pc_{simulation.program().entry()} {
    simulation.processor().executed.listen([this](const Execution& done) { check(done); });
    // On samson a procedure's address is that of its header, which is never the next instruction.
    simulation.processor().control.listen([this](const ControlEvent& event) {
        has_called_breakpoint_ =
            event.kind == ControlEvent::Kind::call && breakpoints.contains(event.target);
    });
}

std::vector<unsigned char> Session::read(Address address, std::size_t bytes) const {
    std::vector<unsigned char> found(bytes);
    found.resize(simulation_.board().peek(address, found));
    return found;
}

Session::Pause Session::run_until(Goal goal) {
    return run(std::move(goal), max_cycles_);
}

Session::Pause Session::run_cycles(Cycles count) {
    const Cycles now = simulation_.processor().cycles();
    return run([] { return false; },
               now + std::min(count, max_cycles_ - std::min(now, max_cycles_)));
}

Session::Pause Session::run(Goal goal, Cycles limit) {
    if (ending_) {
        return {Pause::Reason::ended};
    }
    goal_ = std::move(goal);
    pause_.reset();
    for (auto& [address, watch] : watches) {
        watch.seen = read(address, watch.bytes);
    }
    const Stop stop = simulation_.run(limit, [this](Cycles) { return !pause_ && !should_stop_(); });
    if (pause_ && !simulation_.processor().stop()) {
        return *pause_;
    }
    if (stop.reason == Stop::Reason::interrupt) {
        return {Pause::Reason::interrupted};
    }
    if (stop.reason == Stop::Reason::limit && limit < max_cycles_) {
        return {};
    }
    pc_ = stop.pc;
    ending_ = stop;
    return {Pause::Reason::ended};
}

/// Runs in the processor's thread, and holds it for a delta cycle while the kernel pauses.
void Session::check(const Execution& done) {
    pc_ = done.next;
    if (done.is_last) {
        return;
    }
    for (auto& [address, watch] : watches) {
        if (std::vector<unsigned char> now = read(address, watch.bytes); now != watch.seen) {
            pause_ = {Pause::Reason::watchpoint, address,
                      std::exchange(watch.seen, std::move(now))};
        }
    }
    const bool is_at_breakpoint =
        std::exchange(has_called_breakpoint_, false) || breakpoints.contains(pc_);
    if (!pause_ && is_at_breakpoint) {
        pause_ = {Pause::Reason::breakpoint};
    } else if (!pause_ && goal_()) {
        pause_ = Pause{};
    }
    if (pause_) {
        sc_core::sc_pause();
        sc_core::wait(sc_core::SC_ZERO_TIME);
    }
}

} // namespace callsim::debug
