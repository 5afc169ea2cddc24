#include "random_instructions.hpp"

#include "callsim/cpu/x86/isa/decoder.hpp"

#include <Zydis/Zydis.h>

namespace callsim::x86 {
namespace {

Word flags_left_undefined(Mode mode, const std::vector<std::uint8_t>& bytes) {
    ZydisDisassembledInstruction decoded;
    ZydisDisassembleIntel(mode == Mode::x64 ? ZYDIS_MACHINE_MODE_LONG_64
                                            : ZYDIS_MACHINE_MODE_LONG_COMPAT_32,
                          0, bytes.data(), bytes.size(), &decoded);
    return decoded.info.cpu_flags != nullptr ? decoded.info.cpu_flags->undefined : 0;
}

/// The rest end the run, or depend on the time or on segments.
bool is_for_trial(const Instruction& in) {
    const bool reads_selector = !in.has_immediate && (in.op == Op::mov || in.op == Op::push) &&
                                std::ranges::any_of(in.operands, [](const Operand& operand) {
                                    return operand.is_immediate() || operand.number > no_register;
                                });
    return in.op >= Op::nop && in.op <= Op::ret && in.op != Op::rdtsc && !reads_selector;
}

} // namespace

Word RandomInstructions::value() {
    const Word bit = Word{1} << random_() % 64;
    const Word sign = sign_of(1U << random_() % 4);
    const std::array<Word, 10> choices = {
        0,         random_() % 70, -(random_() % 4), bit,
        bit - 1,   sign,           sign - 1,         random_() >> random_() % 64,
        random_(), random_()};
    return choices[random_() % choices.size()] & mask_of(bytes_of(mode_));
}

std::vector<std::uint8_t> RandomInstructions::opcode() {
    std::vector<std::uint8_t> bytes;
    for (const auto& [prefix, rarity] : {std::pair<std::uint8_t, unsigned>{0x66, 5},
                                         {0x67, 12},
                                         {0x3E, 30},
                                         {0xF0, 30},
                                         {0xF2, 16},
                                         {0xF3, 6}}) {
        if (one_in(rarity)) {
            bytes.push_back(prefix);
        }
    }
    if (mode_ == Mode::x64 && !one_in(3)) {
        bytes.push_back(0x40 | (byte() & 15));
    }
    if (one_in(3)) {
        bytes.push_back(0x0F);
    }
    if (one_in(60)) {
        bytes.insert(bytes.end(), {0x0F, 0x38, static_cast<std::uint8_t>(0xF0 | byte() % 2)});
    }
    bytes.push_back(byte());
    return bytes;
}

std::vector<std::uint8_t> RandomInstructions::encoding() {
    std::vector<std::uint8_t> bytes = opcode();
    for (Word count = random_() % 3; count != 0; --count) {
        bytes.push_back(byte());
    }
    // A displacement that is small or is an address, and then an immediate.
    const Word displacement = one_in(3)   ? random_data.start + random_() % 0x1000
                              : one_in(2) ? random_() % 0x400 - 0x200
                                          : random_();
    for (const Word field : {displacement, value(), random_(), random_()}) {
        for (unsigned shift = 0; shift < 32; shift += 8) {
            bytes.push_back(static_cast<std::uint8_t>(field >> shift));
        }
    }
    return bytes;
}

void RandomInstructions::choose_registers(Trial& trial) {
    const Instruction& in = trial.instruction;
    const auto pointer = [this] { return random_data.start + 0x800 + random_() % 0x1000; };
    for (unsigned number = 0; number < trial.registers.size(); ++number) {
        const bool is_pointer =
            (in.address_registers >> number & 1) != 0 || (number == bp && in.op == Op::enter);
        trial.registers[number] = is_pointer && in.op != Op::lea
                                      ? (number == in.index ? random_() % 64 : pointer())
                                      : value();
    }
    const bool is_string = in.op >= Op::movs && in.op <= Op::scas;
    if (is_string || (in.op >= Op::jcxz && one_in(2))) {
        trial.registers[cx] = random_() % 4;
    }
    if ((in.op == Op::div || in.op == Op::idiv) && !one_in(4)) {
        trial.registers[dx] = one_in(2) ? 0 : mask_of(bytes_of(mode_));
    }
    if ((in.op == Op::jmp || in.op == Op::call) && in.operands[0].kind == Operand::Kind::general) {
        trial.registers[in.operands[0].number] = pointer();
    }
    trial.flags = 0x202 | (random_() & 0xCD5);
}

Trial RandomInstructions::next() {
    while (true) {
        Trial trial{.bytes = encoding(), .instruction = {}};
        trial.instruction = *decode(mode_, random_code.start + 0x400 + random_() % 64, trial.bytes);
        unsigned& count = counts_[static_cast<std::size_t>(trial.instruction.op)];
        if (is_for_trial(trial.instruction) && count <= total_ / 50) {
            ++count;
            ++total_;
            trial.bytes.resize(trial.instruction.length);
            trial.undefined_flags = flags_left_undefined(mode_, trial.bytes);
            choose_registers(trial);
            return trial;
        }
    }
}

} // namespace callsim::x86
