#pragma once

#include "callsim/cpu/pdp11/microcode.hpp"
#include "callsim/cpu/pdp11/sequencer.hpp"

// How one micro-step runs. A step begins at clock t and acts at t + 1, or later if it has to wait;
// the next begins two clocks after that.
//
// These functions are written for any step, and are inlined into each routine with its steps as
// constants, so the compiler drops all that a given step does not do.

namespace callsim::pdp11 {

[[gnu::always_inline]] inline unsigned Sequencer::register_of(micro::Operand operand) const {
    switch (operand) {
    case micro::r0:
    case micro::r1:
    case micro::r2:
    case micro::r3:
    case micro::r4:
        return static_cast<unsigned>(operand) - static_cast<unsigned>(micro::r0);
    case micro::r5:
        return 5;
    case micro::sp:
        return sp_register;
    case micro::pc:
        return pc_register;
    case micro::psw:
        return psw_register;
    case micro::rs:
        return plan_->rs;
    case micro::rd:
        return plan_->rd;
    case micro::source:
        return plan_->source;
    case micro::vector:
        return vector_register;
    default:
        return latch_register;
    }
}

[[gnu::always_inline]] inline Word Sequencer::value_of(micro::Operand operand,
                                                       const micro::Step& step) const {
    const auto word_count = static_cast<Word>((opcode_ & 077) * 2);
    switch (operand) {
    case micro::none:
        return 0;
    case micro::data:
        return bus_.data();
    case micro::constant:
        return step.constant;
    case micro::rs_size:
        return plan_->rs_size;
    case micro::rd_size:
        return plan_->rd_size;
    case micro::word_count:
        return word_count;
    case micro::loop_offset:
        return registers_.read(plan_->rs) != 0 ? word_count : 0;
    case micro::flag_mask:
        return opcode_ & 017;
    case micro::branch_offset: {
        const Word hidden = carry_hidden_for_ == instructions() ? carry_bit : 0;
        const bool taken = Alu::condition_holds(opcode_, registers_.read(psw_register) & ~hidden);
        return taken ? static_cast<Word>(static_cast<std::int8_t>(opcode_) * 2) : 0;
    }
    default:
        return registers_.read(register_of(operand));
    }
}

/// An access is the stack's if its address comes from SP, and code if it is PC itself or a fetch.
[[gnu::always_inline]] inline Traffic Sequencer::traffic_of(const micro::Step& step) const {
    if (step.kind == micro::Kind::fetch || step.kind == micro::Kind::prefetch) {
        return Traffic::code;
    }
    const micro::Operand base = !step.is_late()              ? step.bus
                                : step.target != micro::none ? step.target
                                : step.needs_data()          ? step.b
                                                             : step.a;
    const unsigned index = register_of(base);
    return index == sp_register                      ? Traffic::stack
           : index == pc_register && !step.is_late() ? Traffic::code
                                                     : Traffic::data;
}

[[gnu::always_inline]] inline void Sequencer::await(Cycles cycle, Cause cause) {
    if (bus_.cycle().timed_out) [[unlikely]] {
        throw BusTimeout{};
    }
    bus_.stall_until(cycle, cause);
}

[[gnu::always_inline]] inline void Sequencer::launch(Cause cause) {
    timeline_.spend_until(bus_.requested_start(), cause);
    bus_.launch();
    const BusCycle& cycle = bus_.cycle();
    if (cycle.read == 0 && cycle.kind == BusCycle::Kind::fetch && halt_ends_run_ &&
        !cycle.timed_out) [[unlikely]] {
        note_halt();
    }
}

[[gnu::always_inline]] inline void Sequencer::expect_opcode(Cycles after_fetch) {
    const BusCycle& fetch = bus_.cycle();
    next_ = {fetch.start, fetch.end + after_fetch, fetch.address};
}

/// The ALU's operation and the register's write. Returns what the step puts on the bus.
template <bool Observed>
[[gnu::always_inline]] inline Word Sequencer::act(const micro::Step& step) {
    const Word a = value_of(step.a, step);
    const Word b = value_of(step.b, step);
    const Word address = step.is_late() ? 0 : value_of(step.bus, step);
    Word result = Alu::compute(step.function, a, b);
    if (step.function == micro::Function::operate) {
        const Alu::Result operated =
            Alu::operate(plan_->operation, plan_->is_byte, a, b, registers_.read(psw_register));
        result = operated.value;
        registers_.write(psw_register, operated.psw);
    }
    if (step.target != micro::none) {
        registers_.write(register_of(step.target), result);
    }
    if (step.kind == micro::Kind::test) {
        tested_ = result;
    }
    if (step.function == micro::Function::sign_extend && step.kind == micro::Kind::end) {
        carry_hidden_for_ = instructions() + 1;
    }
    // An address leaves before the register beside it changes, and data after.
    const Word bus_value = step.is_late()                     ? result
                           : step.kind == micro::Kind::output ? value_of(step.bus, step)
                                                              : address;
    if constexpr (Observed) {
        display_.step_acted(timeline_.now(), {a, b, result, bus_value, register_of(step.target)});
    }
    return bus_value;
}

/// What follows the act: the bus's part, and the clocks until the next step begins.
[[gnu::always_inline]] inline void Sequencer::complete(const micro::Step& step, Word bus_value,
                                                       Cause cause) {
    using micro::Kind;
    const Cycles acted = timeline_.now();
    const Cycles on_bus = acted + (step.is_late() ? 1 : 0);
    const auto request = [&](BusCycle::Kind kind) __attribute__((always_inline)) {
        bus_.request(kind, bus_value, step.is_operand && plan_->is_byte, traffic_of(step),
                     on_bus + 2);
        timeline_.spend_until(acted + 2, cause);
        await(bus_.cycle().end, Cause::memory);
    };

    switch (step.kind) {
    case Kind::read:
        return request(BusCycle::Kind::read);
    case Kind::write:
        return request(BusCycle::Kind::write);
    case Kind::modify:
        return request(BusCycle::Kind::modify);
    case Kind::prefetch:
        return request(BusCycle::Kind::fetch);
    case Kind::fetch:
        halt_account_.reset();
        request(BusCycle::Kind::fetch);
        launch(cause);
        return expect_opcode(0);
    case Kind::output:
        if (bus_.awaits_data()) {
            timeline_.spend_until(on_bus, cause);
            bus_.supply(bus_value, on_bus);
        }
        break;
    case Kind::end:
        expect_opcode(1);
        break;
    case Kind::bus_reset:
        drive_init(step.constant != 0);
        break;
    case Kind::acknowledge:
        acknowledge();
        break;
    default:
        break;
    }
    timeline_.spend_until(acted + (step.kind == Kind::test ? 4 : 2), cause);
}

template <bool Observed>
[[gnu::always_inline]] inline void Sequencer::execute(const micro::Step& step, Cause cause) {
    using micro::Kind;
    const Cycles begun = timeline_.now();
    if (step.kind == Kind::fetch || step.kind == Kind::prefetch) {
        cause = Cause::fetch;
    }
    if (step.ends_instruction() &&
        (interrupts_.any_raised() || (registers_.read(psw_register) & trace_bit) != 0))
        [[unlikely]] {
        sample_requests();
    }
    if (bus_.has_request()) {
        launch(cause);
    }
    if (step.kind == Kind::pause || step.kind == Kind::poll) {
        if constexpr (Observed) {
            display_.step_acted(timeline_.now(), {});
        }
        return step.kind == Kind::poll ? poll(begun)
                                       : timeline_.spend_until(begun + step.constant, cause);
    }

    timeline_.spend_until(begun + 1, cause);
    if (step.needs_data()) {
        await(bus_.data_ready(), Cause::memory);
    }
    // The data register is not free until the write that it feeds is all but over.
    if ((step.kind == Kind::output || step.kind == Kind::acknowledge) && bus_.is_writing()) {
        await(bus_.cycle().end - 1, Cause::memory);
    }
    complete(step, act<Observed>(step), cause);
}

template <std::size_t Number>
void Sequencer::run_routine(Sequencer& sequencer) {
    static constexpr micro::Routine routine = *micro::control_store[Number];
    [&]<std::size_t... Steps>(std::index_sequence<Steps...>) {
        (sequencer.execute<false>(routine.steps[Steps], routine.cause), ...);
    }
    (std::make_index_sequence<routine.size>{});
}

} // namespace callsim::pdp11
