#include "callsim/run/report/steps.hpp"

#include "callsim/report/page.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace callsim::report {
namespace {

using StepJson = nlohmann::ordered_json;

constexpr std::size_t longest_name = 80;
constexpr std::size_t frames_a_step = 12;

/// Its resident words from the top, in runs that each belong to one frame.
StepJson json_of(const stack::Ring& ring, Radix radix) {
    StepJson owners = StepJson::array();
    for (const stack::Ring::Word& word : ring.words) {
        if (word.slot.role != stack::Role::resident) {
            break;
        }
        if (owners.empty() || owners.back()[0] != word.depth) {
            owners.push_back({word.depth, brief_name(word.procedure), StepJson::array()});
        }
        owners.back()[2].push_back(cells_of(word.slot, radix)[1]);
    }
    return {{"name", ring.name},
            {"registers", ring.registers},
            {"top", ring.top ? StepJson(*ring.top) : StepJson{}},
            {"stored", ring.stored},
            {"owners", std::move(owners)}};
}

StepJson json_of(const stack::Frame& frame, Radix radix) {
    StepJson slots = StepJson::array();
    for (stack::Slot slot : frame.slots) {
        slot.name = brief_name(slot.name);
        slots.push_back(cells_of(slot, radix));
    }
    return {{"procedure", brief_name(frame.procedure)},
            {"depth", frame.depth},
            {"place", fmt::format("{}: {}", radix(frame.pc), brief_name(frame.instruction))},
            {"source", frame.source},
            {"slots", std::move(slots)}};
}

void append_element(std::string& list, const std::string& element) {
    list.append(list.empty() ? "" : ",").append(element);
}

} // namespace

std::string brief_name(const std::string& name) {
    return shortened(name, longest_name);
}

void Passage::add(std::uint64_t number, Cycles cycle, std::string_view kind,
                  const stack::StackView& view, Radix radix) {
    const auto has_room = [this](const std::string& text) {
        return frames_.size() + steps_.size() + text.size() <= most_bytes_;
    };
    StepJson step = {{"number", number},
                     {"cycle", cycle},
                     {"kind", kind},
                     {"procedure", brief_name(view.frames.front().procedure)},
                     {"depth", view.frames.front().depth},
                     {"segments", view.segments},
                     {"frames", StepJson::array()},
                     {"rings", StepJson::array()}};
    for (const stack::Frame& frame : view.frames) {
        std::string text = script_json(json_of(frame, radix));
        if (!frame_places_.contains(text)) {
            if (!has_room(text)) {
                is_full_ = true;
                break;
            }
            append_element(frames_, text);
        }
        step["frames"].push_back(
            frame_places_.try_emplace(std::move(text), frame_places_.size()).first->second);
    }
    for (const stack::Ring& ring : view.rings) {
        step["rings"].push_back(json_of(ring, radix));
    }
    append_element(steps_, script_json(step));
    last_ = cycle;
    is_full_ = ++count_ == most_steps_ || is_full_ || !has_room("");
}

std::string Passage::json() const {
    return fmt::format(R"({{"purpose":"{}","from":{},"frames":[{}],"steps":[{}]}})", purpose_,
                       from_, frames_, steps_);
}

Steps::Steps(Simulation& simulation, std::vector<Passage> passages, Listener listener)
    : simulation_{simulation}, reader_{*simulation.program().machine, simulation.board(),
                                       simulation.program().image, simulation.calls()},
      passages_{std::move(passages)}, listener_{std::move(listener)},
      last_running_{simulation.calls().running()} {
    for (const Image::Note& note : simulation.program().image.notes) {
        if (note.kind == "library") {
            library_.insert(note.address);
        }
    }
    simulation.processor().control.listen([this](const ControlEvent& event) { note(event); });
}

Passage Steps::later_passage(std::string_view purpose, Cycles from) {
    return {purpose, from, 100, 280'000};
}

bool Steps::is_own(CallStack::Index procedure) {
    while (are_own_.size() <= procedure) {
        const Address address =
            simulation_.calls().procedure(static_cast<CallStack::Index>(are_own_.size())).address;
        are_own_.push_back(library_.empty() || (!library_.contains(address) &&
                                                simulation_.program().image.source_of(address)));
    }
    return are_own_[procedure];
}

void Steps::note(const ControlEvent& event) {
    constexpr std::array kinds = {"call", "return", "unwind", "swap", "switch"};
    const CallStack& calls = simulation_.calls();
    const CallStack::Index running = calls.running();
    const CallStack::Index left = std::exchange(last_running_, running);
    const bool is_boot =
        count_ == 0 && calls.procedure(running).address == simulation_.program().entry();
    const bool is_switch = event.kind == ControlEvent::Kind::context_switch && !is_boot;
    const bool has_moved = calls.depth() != last_depth_ || left != running;
    if (!is_switch && !(has_moved && is_own(running) && is_own(left))) {
        return;
    }
    ++count_;
    last_depth_ = calls.depth();
    for (Passage& passage : passages_) {
        if (passage.wants(event.cycle)) {
            passage.add(count_, event.cycle, kinds.at(static_cast<std::size_t>(event.kind)),
                        reader_.read(event.target, frames_a_step),
                        simulation_.program().machine->radix);
        }
    }
    if (listener_) {
        listener_(event);
    }
}

Passage Steps::at_fault(const Stop& stop) const {
    constexpr std::size_t most_frames = 100;
    const Cycles end = simulation_.processor().cycles();
    Passage passage = later_passage("fault", end);
    passage.add(count_, end, "fault", reader_.read(stop.pc, most_frames),
                simulation_.program().machine->radix);
    return passage;
}

} // namespace callsim::report
