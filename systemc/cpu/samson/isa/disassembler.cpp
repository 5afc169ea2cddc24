#include "callsim/cpu/samson/isa/disassembler.hpp"

#include <fmt/format.h>

#include <bit>

namespace callsim::samson {
namespace {

std::string operand_text(Field field, std::int64_t value) {
    switch (field) {
    case Field::address:
        return fmt::format("0x{:X}", value);
    case Field::real:
        return fmt::format("{}", std::bit_cast<double>(value));
    case Field::results: {
        std::string letters;
        for (const std::size_t stack : all_stacks) {
            letters.append(unpack(value, result_bits)[stack], stack_letters[stack]);
        }
        return letters;
    }
    default:
        return fmt::format("{}", value);
    }
}

} // namespace

std::string disassemble(std::uint8_t first, std::uint64_t rest) {
    if (first == Header::mark) {
        return ".proc with need " + to_text(Header::from(rest << 8).need);
    }
    const Encoding& encoding = encoding_of(first);
    if (encoding.opcode == Opcode::illegal) {
        return fmt::format(".byte {}", first);
    }
    return disassemble(decode(encoding, rest));
}

std::string disassemble(const Instruction& instruction) {
    return disassemble(encoding_of(instruction.opcode), instruction);
}

std::string disassemble(const Encoding& encoding, const Instruction& instruction) {
    std::string text{encoding.mnemonic};
    if (encoding.opcode == Opcode::zero || encoding.opcode == Opcode::nil) {
        return text + " 0";
    }
    for (std::size_t i = 0; i < 2 && encoding.fields[i] != Field::none; ++i) {
        const std::string operand = operand_text(encoding.fields[i], instruction.operands[i]);
        text += operand.empty() ? "" : (i == 0 ? " " : ", ") + operand;
    }
    return text;
}

std::string to_text(const Depths& depths) {
    return fmt::format("z={} r={} a={}", depths[0], depths[1], depths[2]);
}

} // namespace callsim::samson
