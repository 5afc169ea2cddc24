#pragma once

#include "callsim/cpu/i8086/execution_unit.hpp"

/// What each kind of micro-step does. Only execution_unit.cpp includes this.
namespace callsim::i8086 {

[[gnu::always_inline]] inline void ExecutionUnit::clock(Cause cause) {
    bus_.end_clock();
    timeline_.spend(1, cause);
}

/// A clock of waiting for the bus unit.
[[gnu::always_inline]] inline void ExecutionUnit::stall(Cause cause) {
    clock(bus_.state() == TState::tw ? Cause::wait_states : cause);
}

inline void ExecutionUnit::await_byte() {
    while (!bus_.has_byte()) {
        if (bus_.failed_fetch() && bus_.state() == TState::ti) [[unlikely]] {
            bus_fault(*bus_.failed_fetch());
        }
        stall(Cause::fetch);
    }
}

[[gnu::always_inline]] inline Byte ExecutionUnit::take(QueueAction action) {
    if (!bus_.has_byte()) {
        await_byte();
    }
    ++registers_[micro::ip];
    return bus_.take(action);
}

template <bool Observed>
[[gnu::always_inline]] inline void ExecutionUnit::assign(micro::Operand operand, Word value) {
    registers_.write(plan_->slots[operand], value);
    if constexpr (Observed) {
        display_.wrote(timeline_.now(), plan_->slots[operand]);
    }
}

template <bool Observed>
[[gnu::always_inline]] inline void ExecutionUnit::operate(const micro::Step& step) {
    if (step.function == micro::Function::nothing) {
        return;
    }
    const Word a = value_of(step.a);
    const Word b = value_of(step.b);
    const Word result = alu_.operate(
        step.function == micro::Function::selected ? plan_->function : step.function, a, b);
    assign<Observed>(step.target, result);
    if constexpr (Observed) {
        alu_.show(timeline_.now(), a, b, result);
    }
}

template <bool Observed>
void ExecutionUnit::access(const micro::Step& step) {
    using Kind = BusCycle::Kind;
    const bool writes = step.kind == micro::Kind::write;
    BusUnit::Request request{writes ? Kind::write : Kind::read,
                             plan_->slots[step.data].is_word(),
                             micro::cs,
                             0,
                             value_of(step.at),
                             value_of(step.data)};
    if (step.space == micro::Space::memory) {
        const bool is_overridden = step.in == micro::segment && segment_override_ != micro::none;
        request.segment = is_overridden ? segment_override_ : plan_->slots[step.in].whole;
        request.base = registers_[request.segment];
    } else if (step.space == micro::Space::ports) {
        request.kind = writes ? Kind::output : Kind::input;
    } else if (step.space == micro::Space::acknowledge) {
        request.kind = Kind::acknowledge;
        request.data = interrupts_.vector();
    }
    bus_.request(request);
    operate<Observed>(step);
    while (timeline_.now() < bus_.resume_at()) {
        stall(Cause::memory);
    }
    if (bus_.failed_request()) [[unlikely]] {
        bus_fault(*bus_.failed_request());
    }
    if (!writes) {
        assign<Observed>(step.data, bus_.data());
    }
}

template <bool Observed>
[[gnu::always_inline]] inline void ExecutionUnit::execute(const micro::Step& step, Cause cause) {
    unsigned clocks = step.clocks;
    switch (step.kind) {
    case micro::Kind::take:
        assign<Observed>(step.data,
                         static_cast<Word>(static_cast<std::int8_t>(take(QueueAction::later))));
        break;
    case micro::Kind::take_rest:
        if (!plan_->has_word_immediate) {
            break;
        }
        [[fallthrough]];
    case micro::Kind::take_high:
        assign<Observed>(step.data, static_cast<Word>(take(QueueAction::later) << 8 |
                                                      (value_of(step.data) & 0xFF)));
        break;
    case micro::Kind::read:
    case micro::Kind::write:
        return access<Observed>(step);
    case micro::Kind::suspend:
        for (bus_.suspend(); bus_.is_fetching();) {
            stall(Cause::fetch);
        }
        return;
    case micro::Kind::flush:
        return bus_.flush();
    case micro::Kind::vectored:
        return check_vector();
    case micro::Kind::halt:
        return halt();
    default:
        break;
    }
    for (operate<Observed>(step); clocks != 0; --clocks) {
        clock(cause);
    }
}

inline bool ExecutionUnit::is_branch_taken() const {
    if (opcode_ < 0x80) {
        return alu_.holds(opcode_);
    }
    const bool is_counting = registers_[micro::cx] != 0;
    return opcode_ == 0xE3 ? !is_counting : is_counting && is_set(flag::zero) == (opcode_ == 0xE1);
}

inline bool ExecutionUnit::passes(const micro::Step& step) const {
    switch (step.test) {
    case micro::Test::is_zero:
        return value_of(step.tested) == 0;
    case micro::Test::is_negative:
        return alu_.is_negative(value_of(step.tested));
    case micro::Test::link:
        return alu_.link();
    case micro::Test::carry:
        return is_set(flag::carry);
    case micro::Test::overflow:
        return is_set(flag::overflow);
    case micro::Test::branches:
        return is_branch_taken();
    case micro::Test::ends_repeat:
        return is_set(flag::zero) != (repeat_prefix_ == 0xF3);
    default:
        return is_single_stepping_ || interrupts_.is_pending(registers_[micro::flags]);
    }
}

template <bool Observed>
void ExecutionUnit::run_plan(const Plan& plan) {
    plan_ = &plan;
    flow_ = plan.flow;
    alu_.set_width(plan.is_word);
    const auto* next = plan.routines.data();
    for (const micro::Routine* routine = *next++; routine != nullptr;) {
        const micro::Routine* successor = nullptr;
        for (const micro::Step& step : routine->steps()) {
            if (step.test != micro::Test::always && passes(step) != step.expected) {
                continue;
            }
            if constexpr (Observed) {
                display_.stepped(timeline_.now(), *routine, step);
            }
            if (step.kind < micro::Kind::go_to) {
                execute<Observed>(step, routine->cause);
                continue;
            }
            if (step.kind == micro::Kind::finish) {
                return;
            }
            successor = step.next;
            next -= step.kind == micro::Kind::again ? step.back + 1 : 0;
            break;
        }
        routine = successor != nullptr ? successor : *next++;
    }
}

} // namespace callsim::i8086
