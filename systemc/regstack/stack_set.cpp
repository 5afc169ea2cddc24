#include "callsim/regstack/stack_set.hpp"

#include <fmt/format.h>

#include <utility>

namespace callsim::regstack {
namespace {

/// No stall of a sound unit has this many cycles in which the bus is on offer.
constexpr unsigned patience = 65'536;

} // namespace

StackSet::StackSet(const sc_core::sc_module_name& name, const Plan& plan, Timeline& timeline,
                   const Causes& causes)
    : sc_module{name}, timeline_{timeline}, causes_{causes} {
    for (const Config& config : plan.stacks) {
        stacks_.push_back(std::make_unique<RegisterStack>(
            config.name.c_str(), config, plan.make_unit, timeline.clock(), stirred_));
        stacks_.back()->wait_for_read_ = [this] { spend(1, causes_.read); };
    }
}

template <typename Predicate>
void StackSet::stall_while(const Predicate& holds_up) {
    for (unsigned offers = 0;;) {
        const auto culprit = std::ranges::find_if(
            stacks_, [&](const auto& stack) { return holds_up(stack->status_); });
        if (culprit == stacks_.end()) {
            return;
        }
        if (bus_free_at_ <= timeline_.now() && ++offers > patience) {
            throw StackFault{
                StackFault::Kind::stuck,
                fmt::format("{} stack: the unit does not become ready", (*culprit)->basename())};
        }
        grant_bus();
        step(never, stall_cause(), false);
    }
}

void StackSet::drain() {
    stall_while(
        [](const Status& status) { return !status.ready || status.moving != Direction::none; });
}

void StackSet::restart_units() {
    for (const auto& stack : stacks_) {
        stack->unit_->restart();
    }
}

void StackSet::give_unwind(std::span<const Unwinding> unwindings) {
    drain();
    for (std::size_t index = 0; index < size(); ++index) {
        const auto& [drop, window] = unwindings[index];
        stacks_[index]->give({.op = Op::unwind, .window = window, .amount = drop});
    }
}

void StackSet::give_flush() {
    for (const auto& stack : stacks_) {
        stack->give({.op = Op::flush});
    }
}

void StackSet::give_adopt(std::span<const Context> contexts) {
    drain();
    for (std::size_t index = 0; index < size(); ++index) {
        const auto& [area, words, window] = contexts[index];
        stacks_[index]->set_area(area);
        stacks_[index]->give({.op = Op::adopt, .window = window, .amount = words});
    }
}

void StackSet::run(Cycles cycles, std::size_t cause) {
    while (cycles != 0 && stirred_) {
        grant_bus();
        cycles -= step(cycles, cause, true);
        stall_while([](const Status& status) { return !status.ready; });
    }
    timeline_.spend(cycles, cause);
}

void StackSet::grant_bus() {
    if (bus_free_at_ > timeline_.now()) {
        return;
    }
    // The engines take turns, and one that holds up the processor goes before any that does not.
    std::optional<std::size_t> chosen;
    for (std::size_t tried = 0, index = next_turn_; tried < size(); ++tried, ++index) {
        index = index == size() ? 0 : index;
        const Status& status = stacks_[index]->status_;
        if (status.mem_valid && (!chosen || (!status.ready && stacks_[*chosen]->status_.ready))) {
            chosen = index;
        }
    }
    if (chosen) {
        RegisterStack& stack = *stacks_[*chosen];
        // Time passes in here only while other masters have the bus, or a target blocks.
        const Cycles asked = timeline_.now();
        timeline_.spend_on(causes_.bus, [&] { bus_free_at_ = stack.engine.start(stack.status_); });
        stack.stall_cycles += timeline_.now() - asked;
        bus_owner_ = &stack;
        next_turn_ = *chosen + 1;
    }
}

std::size_t StackSet::stall_cause() const {
    if (bus_owner_ != nullptr && !bus_owner_->status_.ready) {
        return bus_owner_->status_.mem_write ? causes_.spill : causes_.fill;
    }
    return bus_free_at_ > timeline_.now() ? causes_.bus : causes_.spill;
}

Cycles StackSet::uneventful_cycles(Cycles most) const {
    const Cycles now = timeline_.now();
    if (bus_free_at_ <= now + 1) {
        return 0;
    }
    const Cycles cycles = std::min(most, bus_free_at_ - now) - 1;
    // Counters must be right wherever the kernel may pause.
    const bool can_skip =
        !timeline_.clock().would_yield(now + cycles) &&
        std::ranges::all_of(stacks_, [](const auto& stack) { return stack->can_skip_busy_bus(); });
    return can_skip ? cycles : 0;
}

/// Passes at least one cycle, with a clock edge in the last, and returns how many.
Cycles StackSet::step(Cycles most, std::size_t cause, bool may_start) {
    const Cycles skipped = uneventful_cycles(most);
    timeline_.spend(skipped, cause);

    const Cycles now = timeline_.now();
    const bool bus_idle = may_start && bus_free_at_ <= now;
    const RegisterStack* served = bus_free_at_ == now + 1 ? std::exchange(bus_owner_, {}) : nullptr;
    stirred_ = false;
    for (const auto& stack : stacks_) {
        if (stack->needs_clock()) {
            stack->stall_cycles += stack->status_.ready ? 0 : skipped + 1;
            stack->clock(bus_idle, stack.get() == served);
            stirred_ = stirred_ || stack->needs_clock();
        }
    }
    timeline_.spend(1, cause);
    return skipped + 1;
}

} // namespace callsim::regstack
