#include "callsim/cpu/pdp11/sequencer_display.hpp"

#include "callsim/cpu/pdp11/microcode.hpp"
#include "callsim/cpu/pdp11/microcode_text.hpp"

#include <fmt/format.h>

namespace callsim::pdp11 {

SequencerDisplay::SequencerDisplay(Processor& cpu, RegisterFile& registers, Alu& alu)
    : log{cpu}, cpu_{cpu}, registers_{registers}, alu_{alu} {}

SequencerDisplay::StepText SequencerDisplay::describe(const micro::Step& step,
                                                      std::size_t micro_address,
                                                      std::string_view routine) {
    return {&step, fmt::format("{:04o} {:<18} {:<3}", micro_address, routine, letter_of(step)),
            transfer_of(step)};
}

/// By micro-address.
std::vector<SequencerDisplay::StepText> SequencerDisplay::describe_steps() {
    std::vector<StepText> steps;
    static_assert(micro::control_store.size() * micro::steps_a_routine <= 1U << 10);
    for (const micro::Routine* routine : micro::control_store) {
        for (const micro::Step& step : routine->steps) {
            steps.push_back(describe(step, steps.size(), routine->name));
        }
    }
    return steps;
}

void SequencerDisplay::instruction_began(Cycles now, Cycles fetched, Word address, Word opcode) {
    opcode_probe_.set(now, opcode);
    entry_began(now, fetched, address, cpu_.disassemble(address));
}

void SequencerDisplay::entry_began(Cycles now, Cycles fetched, Word address,
                                   std::string_view name) {
    fetched_ = fetched;
    address_ = address;
    log.begin(now, name);
}

void SequencerDisplay::instruction_ended(Cycles end) {
    if (!log.text().empty()) {
        log.retire(fetched_, end, address_);
        log.name({});
    }
}

void SequencerDisplay::step_began(Cycles now, unsigned micro_address) {
    static const std::vector<StepText> steps = describe_steps();
    step_began(now, micro_address, steps[micro_address]);
}

void SequencerDisplay::step_began(Cycles now, std::size_t micro_address, const StepText& step) {
    step_ = &step;
    micro_address_probe_.set(now, micro_address);
    micro_step_probe_.set(now, std::string_view{step_->transfer});
}

void SequencerDisplay::step_acted(Cycles now, const Values& values) {
    const micro::Step& step = *step_->step;
    const bool writes = step.target != micro::none;
    if (step.function != micro::Function::none) {
        alu_.show(now, values.a, values.b, values.result);
        registers_.show(now);
    }
    if (writes && values.target < sp_register) {
        written_ |= 1U << values.target;
    }
    if (cpu_.micro_steps.is_on()) {
        std::string text;
        if (step.bus != micro::none) {
            text = fmt::format("bus={:06o}{}", values.bus, writes ? " " : "");
        }
        if (writes) {
            text += fmt::format("{}={:06o}", RegisterFile::names[values.target],
                                registers_.read(values.target));
        }
        cpu_.micro_steps.emit({now, step_->label, step_->transfer, text});
    }
}

} // namespace callsim::pdp11
