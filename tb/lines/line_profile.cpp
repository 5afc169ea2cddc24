#include "callsim/lines/line_profile.hpp"

#include "callsim/toolchain/image/flatten.hpp"

namespace callsim {

LineProfile::LineProfile(Processor& processor, CallStack& calls, const Image& image)
    : processor_{processor}, ranges_{flatten(image).lines}, ledger_{processor.cause_names().size()},
      running_{calls.running()} {
    calls.listen([this](const CallStack::Change& change) { follow(change); });
    processor.executed.listen([this](const Execution& done) { charge(done.pc, done.end); });
    processor.control.listen([this, &calls](const ControlEvent& event) {
        charge(processor_.current_instruction(), event.cycle);
        running_ = calls.running();
    });
}

SourcePlace LineProfile::place_of(Address address) const {
    const auto after = std::ranges::upper_bound(ranges_, address, {}, &Image::Line::address);
    if (after == ranges_.begin()) {
        return {};
    }
    const Image::Line& range = *std::prev(after);
    const bool is_known = address - range.address < range.size && range.number != 0;
    return is_known ? SourcePlace{range.file, range.number} : SourcePlace{};
}

void LineProfile::charge(Address address, Cycles end) {
    const auto next = static_cast<Ledger::Owner>(owners_.size());
    const auto owner = owners_.try_emplace({running_, place_of(address)}, next).first;
    ledger_.charge(owner->second, end, processor_.account());
}

void LineProfile::follow(const CallStack::Change& change) {
    charge(processor_.current_instruction(), change.cycle);
    activations_.resize(std::max<std::size_t>(activations_.size(), change.procedure + 1));
    Activation& activation = activations_[change.procedure];
    if (!change.is_entry) {
        --frames_;
        if (--activation.frames == 0) {
            activation.add_to(arcs_, change.cycle, ledger_.shared_out());
        }
        return;
    }
    std::optional<Arc> arc;
    if (frames_++ != 0) {
        arc = Arc{{change.caller, place_of(change.site)}, change.procedure};
        arcs_[*arc].count += change.is_resumed ? 0 : 1;
    }
    if (activation.frames++ == 0) {
        activation = {1, arc, change.cycle, ledger_.shared_out()};
    }
}

void LineProfile::Activation::add_to(std::map<Arc, Calls>& arcs, Cycles end,
                                     const Timeline::Account& after) const {
    if (!arc || end < since) {
        return;
    }
    Calls& calls = arcs[*arc];
    calls.cycles += end - since;
    for (std::size_t cause = 0; cause < after.size(); ++cause) {
        calls.causes[cause] += static_cast<std::int64_t>(after[cause] - before[cause]);
    }
}

std::map<LineProfile::Site, Timeline::Account> LineProfile::sites() const {
    auto owners = owners_;
    const Site last{running_, place_of(processor_.current_instruction())};
    owners.try_emplace(last, static_cast<Ledger::Owner>(owners_.size()));
    const std::vector<Timeline::Account> accounts =
        ledger_.closed(owners.at(last), processor_.account());
    std::map<Site, Timeline::Account> sites;
    for (const auto& [site, owner] : owners) {
        if (total(accounts[owner]) != 0) {
            sites.emplace(site, accounts[owner]);
        }
    }
    return sites;
}

std::map<SourcePlace, Timeline::Account> LineProfile::lines() const {
    std::map<SourcePlace, Timeline::Account> lines;
    for (const auto& [site, account] : sites()) {
        Timeline::Account& sum = lines[site.second];
        std::ranges::transform(sum, account, sum.begin(), std::plus{});
    }
    return lines;
}

std::map<LineProfile::Arc, LineProfile::Calls> LineProfile::arcs() const {
    std::map<Arc, Calls> arcs = arcs_;
    for (const Activation& activation : activations_) {
        if (activation.frames != 0) {
            activation.add_to(arcs, processor_.cycles(), processor_.account());
        }
    }
    return arcs;
}

} // namespace callsim
