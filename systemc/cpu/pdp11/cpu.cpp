#include "callsim/cpu/pdp11/cpu.hpp"

namespace callsim::pdp11 {

Cpu::Cpu(const sc_core::sc_module_name& name, const Config& config)
    : Core{name, config.clock}, bus{"bus", timeline()}, interrupts{"interrupts", timebase()},
      sequencer{
          "sequencer", {*this, timeline(), registers, alu, bus, interrupts}, config.halt_ends_run} {
}

Timeline::Account Cpu::closing_account() {
    return sequencer.halt_account().value_or(Core::closing_account());
}

/// In the order of InterruptLogic::Input.
std::span<const InterruptInput> Cpu::interrupt_inputs() const {
    static constexpr auto inputs =
        std::to_array<InterruptInput>({{.name = "power_fail", .takes_many = true},
                                       {.name = "irq2", .takes_many = true},
                                       {.name = "irq3", .takes_many = true},
                                       {.name = "virq",
                                        .is_level = true,
                                        .largest_vector = 0177774,
                                        .vector_step = 4,
                                        .takes_many = true}});
    return inputs;
}

void Cpu::wire(InterruptLine& line, std::size_t input, Address vector) {
    if (const auto which = static_cast<InterruptLogic::Input>(input);
        which == InterruptLogic::Input::vectored) {
        interrupts.connect_vectored(line, static_cast<Word>(vector), 0);
    } else {
        interrupts.connect(line, which);
    }
}

std::span<const std::string_view> Cpu::register_names() const {
    return std::span{RegisterFile::names}.first(psw_register + 1);
}

std::uint64_t Cpu::read_register(std::size_t index) const {
    return registers.read(static_cast<unsigned>(index));
}

void Cpu::write_register(std::size_t index, std::uint64_t value) {
    registers.write(static_cast<unsigned>(index), static_cast<Word>(value));
}

std::string Cpu::disassemble(Address address) {
    const auto word_at = [&](unsigned offset) {
        return bus.port.peek((address + offset) & 0177776, 2);
    };
    const auto opcode = word_at(0);
    if (!opcode) {
        return "(no memory)";
    }
    const std::array words = {static_cast<Word>(*opcode), static_cast<Word>(word_at(2).value_or(0)),
                              static_cast<Word>(word_at(4).value_or(0))};
    return sequencer.disassemble(static_cast<Word>(address), words);
}

} // namespace callsim::pdp11
