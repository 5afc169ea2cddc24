#include "callsim/observe/region.hpp"

#include "callsim/sim/hierarchy.hpp"

namespace callsim {
namespace {

void add_growth(Readings& sums, Readings before, const Readings& after) {
    sums.instructions += after.instructions - before.instructions;
    for (std::size_t index = 0; index < sums.counters.size(); ++index) {
        sums.counters[index] += after.counters[index] - before.counters[index];
    }
    sums.costs.calls += after.costs.calls - before.costs.calls;
    sums.costs.memory_traffic += after.costs.memory_traffic - before.costs.memory_traffic;
    for (const auto& [name, count] : after.costs.counts) {
        sums.costs.counts[name] += count - before.costs.counts[name];
    }
    for (std::size_t phase = 0; phase < sums.split.phases.size(); ++phase) {
        sums.split.phases[phase] += after.split.phases[phase] - before.split.phases[phase];
    }
    sums.split.checks += after.split.checks - before.split.checks;
    sums.split.body += after.split.body - before.split.body;
    sums.split.library += after.split.library - before.split.library;
}

/// A reading in the middle of an instruction may give a part some cycles that it later hands on.
/// Such a part comes out below zero, and the largest then makes up for it.
void mend_debts(CallCosts::Split& split) {
    std::vector<Cycles*> parts = {&split.checks, &split.body, &split.library};
    for (Cycles& phase : split.phases) {
        parts.push_back(&phase);
    }
    const auto amount = [](const Cycles* part) { return static_cast<std::int64_t>(*part); };
    for (Cycles* least = nullptr; amount(least = std::ranges::min(parts, {}, amount)) < 0;) {
        *std::ranges::max(parts, {}, amount) += std::exchange(*least, 0);
    }
}

} // namespace

Readings Readings::now(const Processor& cpu, const std::vector<Counter*>& counters,
                       const std::optional<CallCosts>& costs) {
    Readings readings{cpu.instructions()};
    std::ranges::transform(counters, std::back_inserter(readings.counters), &Counter::value);
    if (costs) {
        readings.costs = costs->totals();
        readings.split = costs->split();
    }
    return readings;
}

Region::Region(Board& board, CallStack& calls, Address procedure,
               const std::optional<CallCosts>& costs)
    : cpu_{board.processor()}, calls_{calls}, counters_{find_all<Counter>(board)}, costs_{costs},
      span_{calls, procedure} {
    sums_.counters.resize(counters_.size());
    calls.listen([this](const CallStack::Change& change) { follow(change); });
}

void Region::follow(const CallStack::Change& change) {
    const bool was_open = span_.is_open();
    if (!span_.follow(change)) {
        return;
    }
    if (!was_open) {
        entries_ += change.is_resumed ? 0 : 1;
        charged_ = cpu_.account();
        at_entry_ = Readings::now(cpu_, counters_, costs_);
    } else if (!open_.empty()) {
        charge();
    }
    if (!change.is_entry) {
        return leave(change.procedure);
    }
    open_.push_back(change.procedure);
    shares_.resize(std::max<std::size_t>(shares_.size(), change.procedure + 1));
    Share& share = shares_[change.procedure];
    share.has_run = true;
    share.calls += change.is_resumed ? 0 : 1;
    share.since = share.frames++ == 0 ? total(charged_) : share.since;
}

void Region::charge() {
    const Timeline::Account now = cpu_.account();
    Timeline::Account& own = shares_[open_.back()].own;
    for (std::size_t cause = 0; cause < now.size(); ++cause) {
        own[cause] += now[cause] - charged_[cause];
    }
    charged_ = now;
}

void Region::leave(CallStack::Index procedure) {
    if (Share& share = shares_[procedure]; --share.frames == 0) {
        share.total += total(charged_) - share.since;
    }
    open_.pop_back();
    if (!span_.is_open()) {
        add_growth(sums_, at_entry_, Readings::now(cpu_, counters_, costs_));
    }
}

RunFigures Region::figures() const {
    Region closed{*this};
    while (!closed.open_.empty()) {
        closed.follow({0, closed.open_.back(), false});
    }
    RunFigures figures{closed.sums_};
    mend_debts(figures.readings.split);
    for (std::size_t index = 0; index < counters_.size(); ++index) {
        if (counters_[index]->is_peak()) {
            figures.readings.counters[index] = counters_[index]->value();
        }
    }
    if (costs_) {
        figures.readings.costs.code_size = costs_->totals().code_size;
        figures.readings.costs.peak_stack = costs_->totals().peak_stack;
    }
    for (CallStack::Index index = 0; index < closed.shares_.size(); ++index) {
        if (const Share& share = closed.shares_[index]; share.has_run) {
            const Procedure& known = calls_.procedure(index);
            figures.procedures.push_back({known.name, known.address, share.calls, total(share.own),
                                          share.total, known.need});
            figures.accounts.push_back(share.own);
            std::ranges::transform(figures.account, share.own, figures.account.begin(),
                                   std::plus{});
        }
    }
    return figures;
}

} // namespace callsim
