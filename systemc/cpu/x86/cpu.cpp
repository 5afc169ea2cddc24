#include "callsim/cpu/x86/cpu.hpp"

#include "callsim/cpu/x86/isa/decoder.hpp"

namespace callsim::x86 {
namespace {

SystemCalls& no_system() {
    struct None : SystemCalls {
        Answer serve(const Request& request) override {
            throw Fault{"system call " + std::to_string(request.number) +
                        " is not served: this processor was made without SystemCalls; end the "
                        "program with HLT"};
        }
    };
    static None none;
    return none;
}

} // namespace

Cpu::Cpu(const sc_core::sc_module_name& name, const RunAhead::Config& clock, Mode mode,
         SystemCalls& system)
    : Core{name, clock}, datapath_{*this, timeline(), mode, system}, sequencer_{"execute", *this,
                                                                                datapath_} {}

Cpu::Cpu(const sc_core::sc_module_name& name, const RunAhead::Config& clock, Mode mode)
    : Cpu{name, clock, mode, no_system()} {}

void Cpu::write_register(std::size_t index, std::uint64_t value) {
    RegisterFile& registers = datapath_.registers;
    if (index < registers.ip_index()) {
        registers.write(static_cast<unsigned>(index), datapath_.slot(), value);
    } else if (index == registers.ip_index()) {
        datapath_.redirect(value);
    } else {
        registers.flags = Flags::from(value);
    }
}

std::string Cpu::disassemble(Address address) {
    std::vector<std::uint8_t> bytes;
    while (bytes.size() < longest_instruction && address >= protection().lowest_address) {
        const auto byte = bus().data.peek(address + bytes.size(), 1);
        if (!byte) {
            break;
        }
        bytes.push_back(static_cast<std::uint8_t>(*byte));
    }
    return x86::disassemble(datapath_.mode, address, bytes);
}

} // namespace callsim::x86
