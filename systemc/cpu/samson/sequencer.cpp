#include "callsim/cpu/samson/sequencer.hpp"

#include "callsim/cpu/samson/fault.hpp"
#include "callsim/cpu/samson/isa/disassembler.hpp"

#include <fmt/format.h>

namespace callsim::samson {

Sequencer::Sequencer(const sc_core::sc_module_name& name, Processor& cpu, Datapath& datapath)
    : sc_module{name}, cpu_{cpu}, d_{datapath} {
    add_arithmetic_routines(store_);
    add_memory_routines(store_);
    add_jump_routines(store_);
    add_call_routines(store_);
    add_process_routines(store_);
}

Stop Sequencer::run() {
    is_observed_ = log_.is_wanted();
    if (log_.wants_steps()) {
        d_.observe([this](const char* what) { show_step(what); });
    }
    try {
        run_until_stop();
        return *d_.stop;
    } catch (const Fault& fault) {
        return {Stop::Reason::fault, d_.instruction_address, fault.what()};
    } catch (const regstack::StackFault& fault) {
        const bool lacks_room = fault.refusal == regstack::Refusal::area_exhausted;
        return {Stop::Reason::fault, d_.instruction_address,
                fault.what() + (lacks_room ? "; " + d_.frames.remedy() : "")};
    } catch (const regstack::Mismatch& mismatch) {
        return {Stop::Reason::mismatch, d_.instruction_address, mismatch.what()};
    }
}

void Sequencer::run_until_stop() {
    const Cycles first = d_.now();
    begin("(start)", "start");
    boot(d_);
    retire(first);
    while (true) {
        const Cycles start = d_.now();
        d_.instruction_address = d_.fetch.pc();
        d_.instruction = d_.fetch.take_instruction();
        if (is_observed_) [[unlikely]] {
            begin(disassemble(d_.instruction), encoding_of(d_.instruction.opcode).mnemonic);
        }
        store_[d_.instruction.opcode](d_);
        log_.count_one();
        retire(start);
        if (d_.stop) [[unlikely]] {
            return;
        }
        if (d_.interrupts.any_raised()) [[unlikely]] {
            take_interrupt();
        }
        if (d_.scheduler.is_slice_over(d_.now())) [[unlikely]] {
            end_slice();
        }
    }
}

void Sequencer::end_slice() {
    const Cycles start = d_.now();
    d_.scheduler.check_progress(instructions());
    d_.scheduler.start_slice(start);
    if (d_.scheduler.ready != 0) {
        ++d_.scheduler.preemptions;
        begin("(timer)", "timer");
        yield(d_);
        retire(start);
    }
}

void Sequencer::take_interrupt() {
    const Cycles start = d_.now();
    begin("(interrupt)", "signal");
    if (signal_interrupt(d_)) {
        yield(d_);
    }
    retire(start);
}

void Sequencer::begin(std::string_view text, std::string_view routine) {
    routine_ = routine;
    log_.begin(d_.now(), text);
}

void Sequencer::show_step(const char* what) {
    const Cycles now = d_.now();
    micro_step_probe_.set(now, std::string_view{what});
    d_.fetch.show(now);
    d_.frames.show(now);
    d_.scheduler.show(now);
    const std::string values = d_.alu.show(now) + d_.reals.show(now);
    if (cpu_.micro_steps.is_on()) {
        cpu_.micro_steps.emit(
            {now, fmt::format("{:<8} {:>2}", routine_, log_.next_step()), what, values});
    }
}

void Sequencer::retire(Cycles start) {
    log_.end({start, d_.now(), d_.instruction_address, d_.fetch.pc(), d_.stop.has_value()});
}

} // namespace callsim::samson
