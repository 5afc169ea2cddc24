#include "callsim/cpu/i8086/execution_unit.hpp"

#include "callsim/cpu/i8086/execution_steps.hpp"

#include <fmt/format.h>

#include <memory>

namespace callsim::i8086 {
namespace {

/// Each plan is decoded when it is first met.
const Plan& plan_of(Byte opcode, Byte variant) {
    static std::array<std::unique_ptr<const Plan>, 0x10000> plans;
    std::unique_ptr<const Plan>& plan = plans[variant << 8 | opcode];
    if (!plan) [[unlikely]] {
        plan = std::make_unique<const Plan>(decode(opcode, variant));
    }
    return *plan;
}

std::string interrupt_name(unsigned vector) {
    constexpr std::array names = {"divide error: the divisor is 0 or the quotient does not fit",
                                  "single step", "NMI", "breakpoint", "overflow"};
    return vector < names.size() ? names[vector] : fmt::format("interrupt {:02X}h", vector);
}

} // namespace

ExecutionUnit::ExecutionUnit(const sc_core::sc_module_name& name, const Units& units)
    : sc_module{name}, cpu_{units.cpu}, timeline_{units.timeline}, registers_{units.registers},
      alu_{units.alu}, bus_{units.bus}, interrupts_{units.interrupts}, display_{cpu_, registers_} {}

Stop ExecutionUnit::run() {
    is_observed_ = display_.is_on();
    is_below_stack_limit_ = registers_[micro::sp] < guards.stack_limit;
    try {
        while (!stop_) {
            is_observed_ ? run_instruction<true>() : run_instruction<false>();
        }
    } catch (const Abandoned&) {
        if (is_observed_) {
            display_.ended(timeline_.now());
        }
    }
    stop_->pc = guards.services.holds(address_) ? service_caller_ : address_;
    return *stop_;
}

std::optional<Stop> ExecutionUnit::run_one() {
    try {
        run_instruction<false>();
        await_byte();
        bus_.take(QueueAction::first);
    } catch (const Abandoned&) {
        return std::exchange(stop_, std::nullopt);
    }
    return std::exchange(stop_, std::nullopt);
}

template <bool Observed>
void ExecutionUnit::run_instruction() {
    address_ = physical(registers_[micro::cs], registers_[micro::ip]);
    is_single_stepping_ = is_set(flag::trap);
    const Cycles start = timeline_.now();
    if constexpr (Observed) {
        display_.began(timeline_.now(), address_);
    }
    const Plan& plan = load<Observed>();
    if (plan.flow == Plan::Flow::undefined) [[unlikely]] {
        fault("this form of the instruction is undefined on the 8086, and is not modelled; "
              "has the program run into data?");
    }
    run_plan<Observed>(plan);
    if (bus_.is_locking()) [[unlikely]] {
        bus_.unlock();
    }
    check_stack(plan);
    display_.log.count_one();
    if constexpr (Observed) {
        display_.ended(timeline_.now());
    }
    if (flow_ != Plan::Flow::plain) {
        announce_flow();
    }
    announce_end(start);
    if (is_single_stepping_ || interrupts_.is_pending(registers_[micro::flags])) [[unlikely]] {
        if (!plan.holds_off_interrupts && !stop_) {
            enter_interrupts<Observed>();
        }
    }
}

/// The loader takes two clocks for each prefix, and two for the opcode with any ModRM byte.
template <bool Observed>
const Plan& ExecutionUnit::load() {
    const auto take_for = [this](QueueAction action, [[maybe_unused]] std::string_view what) {
        const Byte byte = take(action);
        if constexpr (Observed) {
            display_.loaded(timeline_.now(), what, byte);
        }
        clock(Cause::decode);
        return byte;
    };
    repeat_prefix_ = 0;
    segment_override_ = micro::none;
    while (is_prefix(opcode_ = take_for(QueueAction::first, "opcode"))) {
        if (is_segment_prefix(opcode_)) {
            segment_override_ = static_cast<micro::Operand>(micro::es + (opcode_ >> 3 & 3));
        } else if (opcode_ >= 0xF2) {
            repeat_prefix_ = opcode_;
        } else {
            bus_.lock();
        }
        clock(Cause::decode);
    }
    const Byte is_repeated = repeat_prefix_ != 0 ? 1 : 0;
    registers_[micro::f1] = is_repeated;
    if (has_modrm(opcode_)) {
        return plan_of(opcode_, take_for(QueueAction::later, "modrm"));
    }
    clock(Cause::decode);
    return plan_of(opcode_, is_repeated);
}

/// The single-step trap is entered last, so its handler runs first.
template <bool Observed>
void ExecutionUnit::enter_interrupts() {
    const auto enter = [this](const Plan& plan, [[maybe_unused]] std::string_view name) {
        address_ = physical(registers_[micro::cs], registers_[micro::ip]);
        if constexpr (Observed) {
            display_.began(timeline_.now(), address_, name);
        }
        const Cycles start = timeline_.now();
        run_plan<Observed>(plan);
        check_stack(plan);
        if constexpr (Observed) {
            display_.ended(timeline_.now());
        }
        announce_flow();
        announce_end(start);
    };
    if (interrupts_.is_pending(registers_[micro::flags])) {
        const bool is_nmi = interrupts_.take(timeline_.now()) == InterruptLogic::nmi;
        enter(is_nmi ? event_plans().nmi : event_plans().intr, is_nmi ? "(NMI)" : "(interrupt)");
    }
    if (is_single_stepping_) {
        enter(event_plans().single_step, "(single step)");
    }
}

inline void ExecutionUnit::announce_end(Cycles start) const {
    cpu_.executed.emit({start, timeline_.now(), address_,
                        physical(registers_[micro::cs], registers_[micro::ip]), stop_.has_value()});
}

void ExecutionUnit::announce_flow() {
    const Address target = physical(registers_[micro::cs], registers_[micro::ip]);
    const bool is_call = flow_ == Plan::Flow::call;
    if (is_call && guards.services.holds(target)) {
        service_caller_ = address_;
        return;
    }
    cpu_.control.emit({is_call ? ControlEvent::Kind::call : ControlEvent::Kind::ret,
                       timeline_.now(), target, static_cast<Word>(-registers_[micro::sp])});
}

/// Only growing past the limit is an overflow. A program may load SP with a stack of its own
/// there, and a stack that empties may wrap around to 0.
void ExecutionUnit::check_stack(const Plan& plan) {
    const Word sp = registers_[micro::sp];
    if ((sp <= guards.stack_limit) == is_below_stack_limit_) [[likely]] {
        return;
    }
    const bool is_loaded =
        plan.function == micro::Function::second &&
        (plan.slots[micro::dst].whole == micro::sp || plan.slots[micro::src].whole == micro::sp);
    // A stack that is put at the program's very end lies within it; one that grows to there fits.
    is_below_stack_limit_ = sp < guards.stack_limit || (sp == guards.stack_limit && is_loaded);
    constexpr Word wrapped = 0x10;
    if (is_below_stack_limit_ && !is_loaded && sp >= wrapped &&
        registers_[micro::ss] == guards.stack_segment) {
        fault(fmt::format("stack overflow: SP is {:04X}, and the program ends at {:04X}; end the "
                          "recursion sooner, or give SS a segment of its own",
                          sp, guards.stack_limit));
    }
}

void ExecutionUnit::check_vector() {
    flow_ = Plan::Flow::call;
    if (guards.stops_at_empty_vector && registers_[micro::tmpa] == 0 &&
        registers_[micro::tmpb] == 0) {
        const unsigned vector = registers_[micro::tmpc] & 0xFF;
        fault(fmt::format("{}, and vector {:02X}h has no handler; INT 21h with AH=25h sets one",
                          interrupt_name(vector), vector));
    }
}

/// With interrupts disabled, HLT ends the run.
void ExecutionUnit::halt() {
    if (!is_set(flag::interrupt)) {
        stop_ = {Stop::Reason::halt};
        return;
    }
    bus_.unlock();
    for (bool is_quiet = false; !is_quiet; clock(Cause::idle)) {
        is_quiet = bus_.state() == TState::ti;
    }
    while (!interrupts_.is_pending(registers_[micro::flags])) {
        timeline_.sleep_until(interrupts_.wake_up(), Cause::idle);
    }
}

void ExecutionUnit::fault(std::string message) {
    stop_ = {Stop::Reason::fault, address_, std::move(message)};
    throw Abandoned{};
}

void ExecutionUnit::bus_fault(const BusCycle& cycle) {
    if (cycle.is_port()) {
        fault(fmt::format("no device answers at port {:X}h; this board has a timer at 40h, and "
                          "its console is reached through INT 21h",
                          cycle.address));
    }
    fault(fmt::format("no memory takes the {} at {:05X} (see memory.size and rom.size)",
                      cycle.kind == BusCycle::Kind::code ? "fetch"
                      : cycle.writes()                   ? "write"
                                                         : "read",
                      cycle.address));
}

} // namespace callsim::i8086
