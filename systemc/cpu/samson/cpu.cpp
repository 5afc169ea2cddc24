#include "callsim/cpu/samson/cpu.hpp"

namespace callsim::samson {
namespace {

enum NamedRegister : std::size_t { pc_register, fp_register, sp_register, segment_register, tops };

constexpr auto named_registers = std::to_array<std::string_view>(
    {"pc", "fp", "sp", "segment", "z0", "r0", "a0", "z_live", "r_live", "a_live"});

} // namespace

Cpu::Cpu(const sc_core::sc_module_name& name, const Config& config)
    : Core{name, config.clock}, datapath_{*this, timeline(), config},
      sequencer_{"sequencer", *this, datapath_}, shares_memory_{config.shares_memory} {}

Stop Cpu::execute() {
    datapath_.scheduler.may_be_released =
        shares_memory_ || !is_alone() || datapath_.interrupts.is_connected();
    return sequencer_.run();
}

/// A line's vector is the address of the semaphore that it signals.
std::span<const InterruptInput> Cpu::interrupt_inputs() const {
    static constexpr std::array inputs = {InterruptInput{.name = "signal",
                                                         .largest_vector = Word{0} - line_bytes,
                                                         .vector_step = line_bytes,
                                                         .takes_many = true}};
    return inputs;
}

void Cpu::wire(InterruptLine& line, std::size_t /*input*/, Address vector) {
    datapath_.interrupts.connect(line, vector);
}

std::span<const std::string_view> Cpu::register_names() const {
    return named_registers;
}

std::uint64_t Cpu::read_register(std::size_t index) const {
    if (index < tops) {
        const FrameUnit& frames = datapath_.frames;
        return std::array{datapath_.fetch.pc(), frames.fp, frames.sp, frames.segment.base}[index];
    }
    const regstack::RegisterStack& stack = datapath_.stacks[(index - tops) % all_stacks.size()];
    return index < tops + all_stacks.size() ? stack.inspect(0).value_or(0) : stack.window().live;
}

void Cpu::write_register(std::size_t index, std::uint64_t value) {
    const auto word = static_cast<Word>(value);
    if (index == pc_register) {
        datapath_.fetch.jump(word);
    } else if (index < segment_register) {
        (index == fp_register ? datapath_.frames.fp : datapath_.frames.sp) = word;
    } else {
        throw std::invalid_argument{std::string{named_registers.at(index)} + " cannot be written"};
    }
}

void Cpu::start_at(Address entry) {
    write_register(pc_register, entry);
    datapath_.instruction_address = datapath_.fetch.pc();
}

std::string Cpu::disassemble(Address address) {
    const auto first = bus().port.peek(address, 1);
    if (!first) {
        return "(no memory)";
    }
    std::uint64_t rest = 0;
    for (unsigned offset = longest_instruction - 1; offset != 0; --offset) {
        rest = rest << 8 | bus().port.peek(address + offset, 1).value_or(0);
    }
    return sequencer_.disassemble(static_cast<std::uint8_t>(*first), rest);
}

} // namespace callsim::samson
