#include "callsim/toolchain/pascal/register_use.hpp"

#include <bit>
#include <utility>

namespace callsim::pascal {
namespace {

std::vector<Arrival> arrivals_of(const Procedure& procedure, const Target& target) {
    const RegisterRules& rules = target.rules;
    std::vector<Arrival> all;
    for (const Variable* parameter : procedure.parameters) {
        all.push_back({parameter, all.size() < rules.arguments.size() ? rules.arguments[all.size()]
                                                                      : no_register});
    }
    if (procedure.link != nullptr) {
        all.push_back({procedure.link, rules.link});
    }
    if (procedure.extras != nullptr && target.stacks_extras) {
        all.insert(all.end(), {{procedure.extras}, {procedure.extra_count}});
    }
    return all;
}

} // namespace

RegisterUse::RegisterUse(const Program& program, const Procedure& procedure, const Target& target,
                         RegisterSet available)
    : program_{program}, procedure_{procedure}, target_{target}, available_{available} {
    // A goto from an inner procedure skips the returns that would have brought these back.
    borrowed_ = procedure.is_unwind_target ? target.rules.callee_saved & available : 0;
    allocate(procedure.prelude);
}

void RegisterUse::allocate(std::size_t first) {
    if (!allocation_ || first != prelude_) {
        prelude_ = first;
        allocation_.emplace(program_, procedure_, target_, arrivals_of(procedure_, target_), first);
    }
    RegisterRules rules = target_.rules;
    rules.always_saved |= procedure_.level == 0 ? any_register : borrowed_;
    allocation_->assign(rules, available_);
}

/// Each new allocation may make new conflicts, so later rounds only move variables to memory.
bool RegisterUse::settle() {
    constexpr int free_rounds = 4;
    constexpr int hopeful_rounds = 8;
    if (std::exchange(has_conflict_in_prelude_, false)) {
        has_conflict_ = false;
        allocate(0);
        return false;
    }
    if (!std::exchange(has_conflict_, false)) {
        return true;
    }
    if (++round_ >= free_rounds) {
        allocation_->freeze(round_ < hopeful_rounds);
    }
    allocate(prelude_);
    return false;
}

RegisterSet RegisterUse::saved() const {
    return procedure_.level == 0 ? 0
                                 : (allocation_->used() | borrowed_) & target_.rules.callee_saved;
}

void RegisterUse::begin_statement(std::size_t index) {
    index_ = index;
    taken = written_ = 0;
    occupied_ = allocation_->occupied(reading(index));
    for (std::size_t i = 0; index < prelude_ && i < allocation_->arrivals().size(); ++i) {
        occupied_ |= only(allocation_->arrivals()[i].reg);
    }
}

void RegisterUse::end_statement() {
    const Statement& statement = procedure_.body[index_];
    if (index_ < prelude_) {
        has_conflict_in_prelude_ =
            has_conflict_in_prelude_ ||
            (statement.kind != Statement::Kind::leave && (written_ & occupied_) != 0);
        return;
    }
    const RegisterSet changed = written_ & ~only(home(statement.place.variable));
    if ((changed & allocation_->occupied(writing(index_))) != 0) {
        allocation_->forbid_over(index_, changed);
        has_conflict_ = true;
    }
}

Register RegisterUse::home(const Variable* variable) const {
    if (index_ >= prelude_) {
        return allocation_->home(index_, variable);
    }
    const auto arrival = std::ranges::find(allocation_->arrivals(), variable, &Arrival::variable);
    return arrival != allocation_->arrivals().end() ? arrival->reg : no_register;
}

RegisterSet RegisterUse::idle() const {
    const RegisterRules& rules = target_.rules;
    const RegisterSet usable = procedure_.level == 0 ? any_register
                               : index_ < prelude_   ? rules.always_saved
                                                     : rules.always_saved | saved();
    return available_ & ~taken & ~occupied_ & (~rules.callee_saved | usable);
}

Register RegisterUse::choose(RegisterSet allowed) const {
    const RegisterSet best = idle() & allowed;
    return std::countr_zero(best != 0 ? best : available_ & ~taken & allowed);
}

void RegisterUse::overwrite(RegisterSet registers) {
    const RegisterRules& rules = target_.rules;
    written_ |= registers & available_;
    const RegisterSet lent =
        procedure_.level == 0 ? 0
                              : registers & available_ & rules.callee_saved & ~rules.always_saved;
    if (index_ < prelude_) {
        has_conflict_in_prelude_ = has_conflict_in_prelude_ || lent != 0;
    } else if ((lent & ~saved()) != 0) {
        borrowed_ |= lent;
        has_conflict_ = true;
    }
}

void RegisterUse::read(RegisterSet held) {
    if ((held & written_) == 0) {
        return;
    }
    if (index_ < prelude_) {
        has_conflict_in_prelude_ = true;
    } else {
        allocation_->forbid_late_reading(index_, held & written_, written_);
        has_conflict_ = true;
    }
}

} // namespace callsim::pascal
