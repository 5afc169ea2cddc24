#include "callsim/observe/call_costs.hpp"

#include "callsim/sim/hierarchy.hpp"

#include <utility>

namespace callsim {
namespace {

std::size_t phase_named(std::string_view name) {
    return std::ranges::find(CallCosts::phase_names, name) - CallCosts::phase_names.begin();
}

/// One instruction may do several parts of a call, and then its causes tell them apart.
std::string_view phase_of_cause(std::string_view cause) {
    if (cause == "save" || cause == "restore" || cause == "spill" || cause == "fill") {
        return "saving";
    }
    return cause == "frame" ? "frame" : "";
}

} // namespace

bool CallCosts::has_phases(const Image& image) {
    return std::ranges::count(image.notes, "procedure", &Image::Note::kind) != 0;
}

CallCosts::CallCosts(Board& board, const Image& image) : board_{board}, image_{image} {
    // A site looks up its phase when it is first made.
    for (const Image::Note& note : image.notes) {
        if (note.kind == "phase") {
            phases_[note.address] = {note.address + note.size, phase_named(note.text)};
        }
    }
    for (const Image::Note& note : image.notes) {
        read_note(note);
    }
    if (own_procedures_.empty()) {
        for (const Image::Segment& segment : image.segments) {
            totals_.code_size += segment.bytes.size();
        }
    }
    Processor& cpu = board.processor();
    for (std::size_t cause = 0; cause < cpu.cause_names().size(); ++cause) {
        if (const auto phase = phase_named(phase_of_cause(cpu.cause_names()[cause]));
            phase != no_phase) {
            phases_of_causes_.emplace_back(cause, phase);
        }
    }
    cpu.executed.listen([this](const Execution& done) { retire(done); });
    cpu.control.listen([this](const ControlEvent& event) {
        const bool is_call = event.kind == ControlEvent::Kind::call;
        totals_.calls +=
            is_call && (own_procedures_.empty() || own_procedures_.contains(event.target)) ? 1 : 0;
        has_called_ = has_called_ || is_call;
        has_switched_ = has_switched_ || event.kind == ControlEvent::Kind::context_switch;
    });
    for (Tap<Transfer>* tap : find_all<Tap<Transfer>>(cpu)) {
        tap->listen([this](const Transfer& transfer) { totals_.memory_traffic += transfer.size; });
    }
}

void CallCosts::read_note(const Image::Note& note) {
    if (note.kind == "procedure") {
        own_procedures_.insert(note.address);
        totals_.code_size += note.size;
    } else if (note.kind == "count") {
        site_at(note.address).counts.push_back(&totals_.counts[note.text]);
    } else if (note.kind == "switch") {
        site_at(note.address).switches_stack = true;
    }
}

CallCosts::Site& CallCosts::site_at(Address address) {
    const auto [site, is_new] = sites_.try_emplace(address);
    if (is_new && std::ranges::any_of(image_.segments, [address](const Image::Segment& segment) {
            return address - segment.address < segment.bytes.size();
        })) {
        const auto after = phases_.upper_bound(address);
        const bool is_within = after != phases_.begin() && address < std::prev(after)->second.first;
        site->second.phase = is_within ? std::prev(after)->second.second : no_phase;
    }
    return site->second;
}

void CallCosts::retire(const Execution& done) {
    auto& [address, known] = recent_sites_[done.pc % recent_sites_.size()];
    if (known == nullptr || address != done.pc) {
        known = &site_at(address = done.pc);
    }
    const Site& site = *known;
    phase_ = site.phase.value_or(phase_);
    charge(done.end - done.start);
    for (std::uint64_t* count : site.counts) {
        ++*count;
    }
    if (has_called_) {
        follow_stack(std::exchange(has_switched_, false) || site.switches_stack);
    }
}

void CallCosts::charge(Cycles cycles) {
    if (!phases_of_causes_.empty()) {
        const Timeline::Account before = std::exchange(account_, board_.processor().account());
        for (const auto& [cause, phase] : phases_of_causes_) {
            const Cycles part =
                phase_ == no_phase ? 0 : std::min(cycles, account_[cause] - before[cause]);
            totals_.phases[phase] += part;
            cycles -= part;
        }
    }
    if (phase_ != no_phase) {
        totals_.phases[phase_] += cycles;
    }
}

void CallCosts::follow_stack(bool has_switched) {
    const std::uint64_t extent = board_.stack_extent();
    if (extent_ && !has_switched) {
        used_ += static_cast<std::int64_t>(extent - *extent_);
        least_used_ = std::min(least_used_, used_);
        most_used_ = std::max(most_used_, used_);
        totals_.peak_stack = most_used_ - least_used_;
    }
    extent_ = extent;
}

} // namespace callsim
