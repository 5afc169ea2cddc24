#include "callsim/cpu/pdp11/cpu.hpp"

#include "callsim/cpu/pdp11/isa/disassembler.hpp"

namespace callsim::pdp11 {

Cpu::Cpu(const sc_core::sc_module_name& name, const Config& config)
    : Processor{name, config.clock}, bus{"bus", timeline().clock()},
      interrupts{"interrupts", timebase()}, sequencer{"sequencer",
                                                      {*this, timeline(), registers, alu, bus,
                                                       interrupts},
                                                      config.halt_ends_run} {
    SC_THREAD(run);
}

void Cpu::run() {
    Stop stop = sequencer.run();
    end_run(std::move(stop),
            sequencer.halt_account().value_or(timeline().account_at(timeline().now())));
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
    return pdp11::disassemble(static_cast<Word>(address), words).text;
}

} // namespace callsim::pdp11
