#include "callsim/cpu/i8086/cpu.hpp"

#include "callsim/cpu/i8086/isa/disassembler.hpp"

namespace callsim::i8086 {

Cpu::Cpu(const sc_core::sc_module_name& name, const RunAhead::Config& clock) : Core{name, clock} {}

Stop Cpu::execute() {
    bus.restart();
    bus.fetch_at_once();
    return execution.run();
}

/// In the order of InterruptLogic::Input.
std::span<const InterruptInput> Cpu::interrupt_inputs() const {
    static constexpr auto inputs = std::to_array<InterruptInput>(
        {{.name = "nmi"}, {.name = "intr", .is_level = true, .largest_vector = 0xFF}});
    return inputs;
}

void Cpu::wire(InterruptLine& line, std::size_t input, Address vector) {
    input == InterruptLogic::nmi ? interrupts.connect_nmi(line)
                                 : interrupts.connect_intr(line, static_cast<Byte>(vector));
}

std::uint64_t Cpu::read_register(std::size_t index) const {
    return registers[static_cast<micro::Operand>(index)];
}

void Cpu::write_register(std::size_t index, std::uint64_t value) {
    registers[static_cast<micro::Operand>(index)] = static_cast<Word>(
        index == micro::flags ? (value & flag::writable) | flag::always_set : value);
}

void Cpu::start_at(Address entry) {
    for (const micro::Operand segment : {micro::es, micro::cs, micro::ss, micro::ds}) {
        write_register(segment, entry >> 16 << 12);
    }
    write_register(micro::ip, entry);
    write_register(micro::sp, 0xFFFE);
}

std::string Cpu::disassemble(Address address) {
    if (!bus.port.peek(address, 1)) {
        return "(no memory)";
    }
    const Address in_segment = (address - physical(registers[micro::cs], 0)) % address_space;
    const Address ip = in_segment <= 0xFFFF ? in_segment : address % 0x10000;
    std::array<Byte, 10> bytes{};
    for (unsigned i = 0; i < bytes.size(); ++i) {
        const Address at = (address - ip + (ip + i) % 0x10000) % address_space;
        bytes[i] = static_cast<Byte>(bus.port.peek(at, 1).value_or(0));
    }
    return texts_.text_of(ip, bytes,
                          [&] { return i8086::disassemble(static_cast<Word>(ip), bytes).text; });
}

} // namespace callsim::i8086
