#include "callsim/observe/call_costs.hpp"

#include "callsim/observe/run_split.hpp"
#include "callsim/sim/hierarchy.hpp"

#include <utility>

namespace callsim {

bool CallCosts::has_phases(const Image& image) {
    return std::ranges::count(image.notes, "procedure", &Image::Note::kind) != 0;
}

CallCosts::CallCosts(Board& board, const Image& image,
                     std::span<const std::string_view> refill_causes)
    : board_{board}, split_{std::make_unique<RunSplit>(board.processor(), image, refill_causes)} {
    for (const Image::Note& note : image.notes) {
        read_note(note);
    }
    if (own_procedures_.empty()) {
        for (const Image::Segment& segment : image.segments) {
            totals_.code_size += segment.bytes.size();
        }
    }
    Processor& cpu = board.processor();
    cpu.executed.listen([this](const Execution& done) { retire(done); });
    cpu.control.listen([this](const ControlEvent& event) {
        const bool is_call = event.kind == ControlEvent::Kind::call;
        totals_.calls +=
            is_call && (own_procedures_.empty() || own_procedures_.contains(event.target)) ? 1 : 0;
        has_called_ = has_called_ || is_call;
        has_switched_ = has_switched_ || event.kind == ControlEvent::Kind::context_switch;
    });
    for (Tap<Transfer>* tap : find_all<Tap<Transfer>>(cpu)) {
        tap->listen([this](const Transfer& transfer) {
            totals_.memory_traffic += transfer.size;
            if (transfer.kind != Transfer::Kind::fetch) {
                split_->end_refill();
            }
        });
    }
}

CallCosts::~CallCosts() = default;

CallCosts::Split CallCosts::split() const {
    const RunSplit::Parts parts = split_->closed();
    Split split{.checks = parts[RunSplit::checks],
                .body = parts[RunSplit::body],
                .library = parts[RunSplit::library]};
    std::copy_n(parts.begin(), split.phases.size(), split.phases.begin());
    return split;
}

void CallCosts::read_note(const Image::Note& note) {
    if (note.kind == "procedure") {
        own_procedures_.insert(note.address);
        totals_.code_size += note.size;
    } else if (note.kind == "count") {
        add_site(note.address).counts.push_back(&totals_.counts[note.text]);
    } else if (note.kind == "switch") {
        add_site(note.address).switches_stack = true;
    }
}

CallCosts::Site& CallCosts::add_site(Address address) {
    may_be_site_[address % may_be_site_.size()] = true;
    return sites_[address];
}

void CallCosts::retire(const Execution& done) {
    if (split_->retire(done)) {
        std::copy_n(split_->charged().begin(), totals_.phases.size(), totals_.phases.begin());
    }
    if (const auto site =
            may_be_site_[done.pc % may_be_site_.size()] ? sites_.find(done.pc) : sites_.end();
        site != sites_.end()) {
        for (std::uint64_t* count : site->second.counts) {
            ++*count;
        }
        has_switched_ = has_switched_ || site->second.switches_stack;
    }
    if (has_called_) {
        follow_stack(std::exchange(has_switched_, false));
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
