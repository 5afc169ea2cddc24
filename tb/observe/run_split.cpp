#include "callsim/observe/run_split.hpp"

#include <utility>

namespace callsim {
namespace {

std::optional<RunSplit::Part> part_named(std::string_view name) {
    const auto& phases = CallCosts::phase_names;
    if (const auto* phase = std::ranges::find(phases, name); phase != phases.end()) {
        return phase - phases.begin();
    }
    if (name == "checks" || name == "library") {
        return name == "checks" ? RunSplit::checks : RunSplit::library;
    }
    return std::nullopt;
}

/// One instruction may do several parts of a call, and then its causes tell them apart.
std::string_view phase_of_cause(std::string_view cause) {
    if (cause == "save" || cause == "restore" || cause == "spill" || cause == "fill") {
        return "saving";
    }
    return cause == "frame" ? "frame" : "";
}

} // namespace

std::vector<RunSplit::Stretch> RunSplit::stretches_of(const Image& image) {
    std::map<Address, std::optional<Part>> starts{{0, std::nullopt}};
    const auto paint = [&starts](Address start, Address size, Part part) {
        if (const Address end = start + size; end > start) {
            starts.try_emplace(end, std::prev(starts.upper_bound(end))->second);
            starts.erase(starts.lower_bound(start), starts.find(end));
            starts[start] = part;
        }
    };
    for (const Image::Note& note : image.notes) {
        if (note.kind == "procedure" || note.kind == "library") {
            paint(note.address, note.size, note.kind == "library" ? library : body);
        }
    }
    for (const Image::Note& note : image.notes) {
        if (const auto part = part_named(note.text); part && note.kind == "phase") {
            paint(note.address, note.size, *part);
        }
    }
    std::vector<Stretch> stretches;
    for (const auto& [start, part] : starts) {
        if (stretches.empty() || stretches.back().part != part) {
            if (!stretches.empty()) {
                stretches.back().end = start;
            }
            stretches.push_back({start, std::numeric_limits<Address>::max(), part});
        }
    }
    return stretches;
}

RunSplit::RunSplit(const Processor& cpu, const Image& image,
                   std::span<const std::string_view> refill_causes)
    : cpu_{cpu}, stretches_{stretches_of(image)} {
    if (CallCosts::has_phases(image)) {
        part_ = library; // a compiled program starts in the library
    }
    for (std::size_t cause = 0; cause < cpu.cause_names().size(); ++cause) {
        const std::string_view name = cpu.cause_names()[cause];
        if (const auto phase = part_named(phase_of_cause(name))) {
            phases_of_causes_.emplace_back(cause, *phase);
        }
        if (std::ranges::count(refill_causes, name) != 0) {
            refill_causes_.push_back(cause);
        }
    }
    enter(image.entry.value_or(0));
}

void RunSplit::enter(Address address) {
    const bool is_next =
        stretch_ != nullptr && stretch_ != &stretches_.back() && address == stretch_->end;
    stretch_ =
        is_next ? stretch_ + 1
                : &*std::prev(std::ranges::upper_bound(stretches_, address, {}, &Stretch::start));
    last_part_ = std::exchange(part_, stretch_->part.value_or(part_));
}

void RunSplit::leave(const Execution& done) {
    Cycles cycles = done.end - std::min(done.end, charged_until_);
    charged_until_ += cycles;
    const bool awaits_code = done.next != stretch_->end && !refill_causes_.empty();
    if (!phases_of_causes_.empty() || awaits_code) {
        const Timeline::Account account = cpu_.account();
        for (const auto& [cause, phase] : phases_of_causes_) {
            const Cycles share =
                part_ < checks ? std::min(cycles, account[cause] - account_[cause]) : 0;
            parts_[phase] += share;
            cycles -= share;
        }
        account_ = account;
    }
    parts_[part_] += cycles;
    if (awaits_code) {
        jumper_ = part_;
    }
    enter(done.next);
}

void RunSplit::charge_refill() {
    const Timeline::Account account = cpu_.account();
    Cycles refill = 0;
    for (const std::size_t cause : refill_causes_) {
        refill += account[cause] - std::min(account[cause], account_[cause]);
    }
    parts_[*std::exchange(jumper_, std::nullopt)] += refill;
    charged_until_ += refill;
}

RunSplit::Parts RunSplit::closed() const {
    Parts parts = parts_;
    const Cycles end = cpu_.cycles();
    parts[part_] += end - std::min(end, charged_until_);
    // A processor may tell of an instruction whose end the run did not reach.
    Cycles excess = charged_until_ - std::min(end, charged_until_);
    for (Part part = last_part_; excess != 0; part = (part + 1) % parts.size()) {
        const Cycles taken = std::min(excess, parts[part]);
        parts[part] -= taken;
        excess -= taken;
    }
    return parts;
}

} // namespace callsim
