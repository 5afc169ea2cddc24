#include "callsim/run/stack_watch.hpp"

#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>

namespace callsim {

StackWatch::StackWatch(Simulation& simulation, const StackRequest& request, Printer print)
    : simulation_{simulation}, reader_{*simulation.program().machine, simulation.board(),
                                       simulation.program().image, simulation.calls()},
      frames_{request.frames}, print_{std::move(print)} {
    constexpr std::size_t most_frames = 10'000;
    if (frames_ > most_frames) {
        throw InputError{fmt::format("callsim: error: --stack-frames is at most {}", most_frames)};
    }
    for (const std::string& moment : request.moments) {
        add_moment(moment);
    }
    if (!cycles_.empty()) {
        simulation.processor().executed.listen(
            [this](const Execution& done) { note_cycle(done.end, done.next); });
    }
    if (!entries_.empty()) {
        simulation.processor().control.listen(
            [this](const ControlEvent& event) { note_entry(event); });
    }
}

void StackWatch::add_moment(const std::string& moment) {
    if (const auto cycle = parse_number(moment)) {
        cycles_.insert(*cycle);
        return;
    }
    if (ProcedureEntry entry{simulation_.program(), moment, "--stack-at"}; entry.has_come()) {
        cycles_.insert(0);
    } else {
        entries_.push_back(std::move(entry));
    }
}

void StackWatch::note_entry(const ControlEvent& event) {
    for (ProcedureEntry& entry : entries_) {
        if (entry.comes_with(event)) {
            print_(view(
                fmt::format("at cycle {}, on entry {} to {}", event.cycle, entry.seen, entry.name),
                event.target));
        }
    }
}

/// Within an instruction a frame may be half made, so the view waits for its end.
void StackWatch::note_cycle(Cycles now, Address next) {
    for (; !cycles_.empty() && *cycles_.begin() <= now; cycles_.erase(cycles_.begin())) {
        print_(view(fmt::format("at cycle {}", now), next));
    }
}

Stop StackWatch::run(Cycles limit, const Simulation::Heartbeat& heartbeat) {
    note_cycle(0, simulation_.program().entry());
    return simulation_.run(limit, heartbeat);
}

std::string StackWatch::view(const std::string& when, Address pc) const {
    return fmt::format("the stack {}, from its top:\n{}", when,
                       to_text(reader_.read(pc, frames_), simulation_.program().machine->radix));
}

std::string StackWatch::last_words(const Stop& stop) const {
    std::string text;
    for (const Cycles cycle : cycles_) {
        text += fmt::format("no stack at cycle {}: the run had ended\n", cycle);
    }
    for (const ProcedureEntry& entry : entries_) {
        if (!entry.has_come()) {
            text += fmt::format("no stack on entry {} to {}: its entries were {}\n", entry.wanted,
                                entry.name, entry.seen);
        }
    }
    const bool shows_fault = stop.reason == Stop::Reason::fault && frames_ != 0;
    return shows_fault ? text + view("at the fault", stop.pc) : text;
}

} // namespace callsim
