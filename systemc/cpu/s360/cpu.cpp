#include "callsim/cpu/s360/cpu.hpp"

#include "callsim/cpu/s360/isa/disassembler.hpp"

namespace callsim::s360 {
namespace {

constexpr auto named_registers =
    std::to_array<std::string_view>({"r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9",
                                     "r10", "r11", "r12", "r13", "r14", "r15", "psw"});

} // namespace

Cpu::Cpu(const sc_core::sc_module_name& name, const Config& config)
    : Core{name, config.clock}, datapath_{*this, timeline(), config}, sequencer_{"sequencer", *this,
                                                                                 datapath_} {}

Stop Cpu::execute() {
    has_begun_ = true;
    return sequencer_.run();
}

/// The sources of an external interruption, by their bits of its code from bit 24 on.
std::span<const InterruptInput> Cpu::interrupt_inputs() const {
    static constexpr auto inputs = std::to_array<InterruptInput>({{"timer"},
                                                                  {"key"},
                                                                  {"signal2"},
                                                                  {"signal3"},
                                                                  {"signal4"},
                                                                  {"signal5"},
                                                                  {"signal6"},
                                                                  {"signal7"}});
    return inputs;
}

void Cpu::wire(InterruptLine& line, std::size_t input, Address /*vector*/) {
    datapath_.external.connect(line, 0x80U >> input);
}

std::span<const std::string_view> Cpu::register_names() const {
    return named_registers;
}

std::uint64_t Cpu::read_register(std::size_t index) const {
    return index < GeneralRegisters::count ? datapath_.gpr[static_cast<unsigned>(index)]
                                           : datapath_.psw.value();
}

void Cpu::write_register(std::size_t index, std::uint64_t value) {
    if (index < GeneralRegisters::count) {
        return datapath_.gpr.write(static_cast<unsigned>(index), static_cast<Word>(value));
    }
    const Word address = datapath_.psw.address;
    datapath_.psw.load(value);
    if (has_begun_) {
        datapath_.psw.address = address;
    }
}

void Cpu::start_at(Address entry) {
    Datapath& d = datapath_;
    d.jump(static_cast<Word>(entry));
    d.entry = d.instruction_address = d.psw.address;
    d.gpr.write(1, d.system_area.parameter_list());
    d.gpr.write(13, d.system_area.save_area());
    d.gpr.write(14, d.system_area.exit());
    d.gpr.origins[14].is_link = true;
    d.gpr.write(15, d.entry);
}

std::string Cpu::disassemble(Address address) {
    std::array<Half, 3> halves{};
    for (unsigned index = 0; index < halves.size(); ++index) {
        const auto bytes = storage().port.peek((address + Address{2} * index) & address_mask, 2);
        if (!bytes && index == 0) {
            return "(no storage)";
        }
        halves[index] = __builtin_bswap16(static_cast<Half>(bytes.value_or(0)));
    }
    return texts_.text_of(address, halves, [&] { return s360::disassemble(halves); });
}

} // namespace callsim::s360
