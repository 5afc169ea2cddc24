#include "callsim/cpu/x86/sequencer.hpp"

#include "callsim/cpu/x86/float_unit.hpp"
#include "callsim/cpu/x86/forms.hpp"

#include <fmt/format.h>

namespace callsim::x86 {

Sequencer::Sequencer(const sc_core::sc_module_name& name, Processor& cpu, Datapath& datapath)
    : sc_module{name}, cpu_{cpu}, d_{datapath} {
    add_move_routines(store_);
    add_arithmetic_routines(store_);
    add_bit_routines(store_);
    add_call_routines(store_);
    add_system_routines(store_);
    add_x87_routines(store_);
    add_sse_routines(store_);
    d_.decode.find_copies_with(
        [this](const Instruction& in) { return store_.copy_for(in.op, form_of(in)); });
}

void Sequencer::note_observers() {
    is_observed_ = log_.is_wanted_now();
    d_.observe({});
    if (is_observed_) {
        d_.decode.keep_texts();
    }
    if (is_observed_ && log_.wants_steps()) {
        d_.observe([this](Cause cause, const char* what) { show_clock(cause, what); });
    }
}

Stop Sequencer::run() {
    note_observers();
    Datapath& d = d_; // a member would be loaded again after each call
    const Tap<Execution>& executed = cpu_.executed;
    try {
        while (!d.stop) {
            const Cycles start = d.now();
            execute(d, issue(d));
            if (executed.is_on() || is_observed_) [[unlikely]] {
                executed.emit(
                    {start, d.now(), d.instruction.address, d.registers.ip, d.stop.has_value()});
                log_.retire(start, d.now(), d.instruction.address);
            }
        }
        return *d.stop;
    } catch (const Fault& fault) {
        return {Stop::Reason::fault, d.instruction.address, fault.what()};
    }
}

[[gnu::always_inline]] inline const Decoded& Sequencer::issue(Datapath& d) {
    for (Cause delay{}; (delay = d.address.hold_up()) != Cause::execute;) {
        d.stall(delay, "stall");
    }
    const Decoded& decoded = d.address.hand_over();
    d.instruction = decoded.instruction;
    d.registers.ip = decoded.instruction.next();
    if (is_observed_) [[unlikely]] {
        log_.name(decoded.text);
    }
    return decoded;
}

[[gnu::always_inline]] inline void Sequencer::execute(Datapath& d, const Decoded& decoded) {
    const Word stack_pointer = d.registers[sp];
    const RegisterSet written = decoded.instruction.written;
    is_executing_ = true;
    if (decoded.copy != nullptr) [[likely]] {
        decoded.copy(d, decoded.instruction);
    } else {
        run_general_routine();
    }
    if ((written & 1U << sp) != 0) {
        follow_stack_pointer(stack_pointer);
    }
    if (d.has_stored_to_code) [[unlikely]] {
        d.cause = Cause::code_store;
        d.jump(d.registers.ip, "fetch the changed code", Cause::code_store);
    }
    is_executing_ = false;
    written_ |= written;
    log_.count_one();
}

void Sequencer::run_general_routine() {
    const Instruction& in = d_.instruction;
    const ControlStore::Entry& entry = store_[in.op];
    d_.operand_address = d_.address.address_of(in);
    d_.cause = entry.cause;
    if (!in.is_locked) {
        return entry.routine(d_, in);
    }
    d_.bus.port.lock(in.operands[0].size);
    entry.routine(d_, in);
    d_.bus.port.unlock();
}

/// Arithmetic on the stack pointer can overflow the stack. Anything else moves it to another
/// stack, or out of procedures.
void Sequencer::follow_stack_pointer(Word before) {
    const Instruction& in = d_.instruction;
    const Word after = d_.registers[sp];
    const bool is_relative =
        in.op == Op::sub || in.op == Op::add || (in.op == Op::lea && in.base == sp);
    if (!is_relative) {
        d_.announce(ControlEvent::Kind::unwind);
    } else if (sign_extend(after - before, d_.slot()) < 0) {
        d_.check_stack(before, after);
    }
}

void Sequencer::show_clock(Cause cause, const char* what) {
    const Cycles now = d_.now();
    const std::string_view cause_name = cause_names[static_cast<std::size_t>(cause)];
    const std::string changes = d_.registers.show(now, cpu_.micro_steps.is_on());
    if (step_probe_.is_on()) {
        log_.show(now, is_executing_ ? log_.text() : std::string_view{});
        pc_probe_.set(now, current_instruction());
        step_probe_.set(now, std::string_view{what});
        cause_probe_.set(now, cause_name);
        d_.prefetcher.show(now, d_.decode.address());
        d_.decode.show(now);
        d_.address.show(now);
        d_.alu.show(now);
        d_.floats->show(now);
    }
    if (cpu_.micro_steps.is_on()) {
        cpu_.micro_steps.emit({now, fmt::format("{:<22}", cause_name), what, changes});
    }
}

} // namespace callsim::x86
