#include "callsim/cpu/samson/sequencer.hpp"

#include "callsim/cpu/samson/fault.hpp"
#include "callsim/cpu/samson/interpreter.hpp"
#include "callsim/cpu/samson/isa/disassembler.hpp"
#include "callsim/cpu/samson/user_microcode.hpp"

#include <fmt/format.h>

namespace callsim::samson {

Sequencer::Sequencer(const sc_core::sc_module_name& name, Processor& cpu, Datapath& datapath)
    : sc_module{name}, cpu_{cpu}, d_{datapath}, program_{micro::built_in_program()} {}

void Sequencer::load_microcode(const microcode::Source& source) {
    program_ = micro::assemble(source);
    texts_.clear();
}

std::string Sequencer::disassemble(std::uint8_t first, std::uint64_t rest) const {
    const Encoding& encoding = *program_->decodings[first].encoding;
    return encoding.opcode == Opcode::illegal
               ? samson::disassemble(first, rest)
               : samson::disassemble(encoding, decode(encoding, rest));
}

void Sequencer::note_observers() {
    if (!interpreter_) {
        return;
    }
    is_observed_ = log_.is_wanted_now();
    d_.observe({});
    interpreter_->observe({});
    if (log_.wants_steps_now()) {
        d_.observe([this](const char* what) { show_step(what); });
        interpreter_->observe([this](const micro::Interpreter::Shown& step) {
            step_label_ = step.label;
            step_text_ = step.text;
            micro_step_probe_.set(d_.now(), step_text_);
        });
    }
    for (std::size_t byte = 0; byte < code_.size(); ++byte) {
        code_[byte] = interpreter_->code_of(program_->decodings[byte].routine);
    }
}

Stop Sequencer::run() {
    interpreter_ = std::make_shared<micro::Interpreter>(*program_, d_);
    note_observers();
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
    const micro::Program& program = *program_;
    run_event("(start)", program.entries.start);
    while (true) {
        const Cycles start = d_.now();
        d_.instruction_address = d_.fetch.pc();
        const std::uint8_t opcode = d_.fetch.next_opcode();
        const auto [encoding, routine] = program.decodings[opcode];
        d_.instruction = d_.fetch.take_instruction(*encoding);
        if (is_observed_) [[unlikely]] {
            show_instruction(opcode);
        }
        if (code_[opcode] != nullptr) [[likely]] {
            code_[opcode](d_);
        } else {
            interpreter_->enter(routine);
        }
        log_.count_one();
        retire(start);
        if (d_.stop) [[unlikely]] {
            return;
        }
        if (d_.interrupts.any_raised()) [[unlikely]] {
            run_event("(interrupt)", program.entries.interrupt);
        }
        if (d_.scheduler.is_slice_over(d_.now())) [[unlikely]] {
            end_slice();
        }
    }
}

void Sequencer::end_slice() {
    d_.scheduler.check_progress(instructions());
    d_.scheduler.start_slice(d_.now());
    if (d_.scheduler.ready != 0) {
        ++d_.scheduler.preemptions;
        run_event("(timer)", program_->entries.take_turns);
    }
}

void Sequencer::run_event(std::string_view text, std::size_t routine) {
    const Cycles start = d_.now();
    log_.begin(start, text);
    interpreter_->enter(routine);
    retire(start);
}

void Sequencer::show_instruction(std::uint8_t opcode) {
    const auto disassemble = [&] {
        return samson::disassemble(*program_->decodings[opcode].encoding, d_.instruction);
    };
    const Address place = Address{opcode} << 32 | d_.instruction_address;
    log_.begin(d_.now(), texts_.text_of(place, d_.instruction.operands, disassemble));
}

void Sequencer::show_step(const char* what) {
    const Cycles now = d_.now();
    d_.fetch.show(now);
    d_.frames.show(now);
    d_.scheduler.show(now);
    if (!cpu_.micro_steps.is_on()) {
        d_.alu.show_probes(now);
        d_.reals.show_probes(now);
        return;
    }
    const std::string values = d_.alu.show(now) + d_.reals.show(now);
    cpu_.micro_steps.emit({now, step_label_, *what == '\0' ? step_text_ : what, values});
}

[[gnu::always_inline]] inline void Sequencer::retire(Cycles start) {
    log_.end({start, d_.now(), d_.instruction_address, d_.fetch.pc(), d_.stop.has_value()});
}

} // namespace callsim::samson
