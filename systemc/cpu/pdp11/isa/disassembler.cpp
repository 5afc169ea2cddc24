#include "callsim/cpu/pdp11/isa/disassembler.hpp"

#include <fmt/format.h>

namespace callsim::pdp11 {
namespace {

constexpr std::string_view register_names[] = {"R0", "R1", "R2", "R3", "R4", "R5", "SP", "PC"};

std::string flags_text(const Instruction& instruction, Word word) {
    const bool sets = instruction.operation == Operation::set_flags;
    const unsigned mask = word & 017U;
    if (mask == 0) {
        return sets ? fmt::format(".WORD {:o}", word) : "NOP";
    }
    if (mask == 017) {
        return std::string{instruction.mnemonic};
    }
    std::string text;
    for (unsigned bit = 0; bit < 4; ++bit) {
        if ((mask >> bit & 1U) != 0) {
            text += fmt::format("{}{}{}", text.empty() ? "" : "!", sets ? "SE" : "CL", "CVZN"[bit]);
        }
    }
    return text;
}

/// Reads an instruction's words in the order in which the processor does.
class InstructionReader {
public:
    InstructionReader(Word address, const std::array<Word, 3>& words)
        : address_{address}, words_{words} {}

    [[nodiscard]] unsigned length() const { return length_; }

    std::string text(const Instruction& instruction) {
        const Word word = words_[0];
        const std::string_view name = instruction.mnemonic;
        const std::string_view named_register = register_names[source_register(word)];
        switch (instruction.format) {
        case Format::none:
            return word == instruction.opcode ? std::string{name} : fmt::format(".WORD {:o}", word);
        case Format::flags:
            return flags_text(instruction, word);
        case Format::destination:
            return fmt::format("{} {}", name, destination());
        case Format::source_destination: {
            const std::string source = operand(source_mode(word), source_register(word));
            return fmt::format("{} {},{}", name, source, destination());
        }
        case Format::register_destination:
            return fmt::format("{} {},{}", name, named_register, destination());
        case Format::single_register:
            return fmt::format("{} {}", name, register_names[destination_register(word)]);
        case Format::branch:
            return fmt::format("{} {:o}", name, from_pc(2 * static_cast<std::int8_t>(word)));
        case Format::loop:
            return fmt::format("{} {},{:o}", name, named_register, from_pc(-2 * (word & 077)));
        case Format::count:
        case Format::code:
            return fmt::format("{} {:o}", name, word - instruction.opcode);
        }
        return {};
    }

private:
    Word next_word() { return words_.at(length_++); }

    [[nodiscard]] Word from_pc(int offset) const {
        return static_cast<Word>(address_ + 2 * length_ + offset);
    }

    std::string destination() {
        return operand(destination_mode(words_[0]), destination_register(words_[0]));
    }

    std::string operand(unsigned mode, unsigned number) {
        const std::string_view name = register_names[number];
        const std::string_view deferred = mode % 2 != 0 ? "@" : "";
        const bool is_pc = number == pc_register;
        switch (mode / 2) {
        case 0:
            return mode == 0 ? std::string{name} : fmt::format("({})", name);
        case 1:
            return is_pc ? fmt::format("{}#{:o}", deferred, next_word())
                         : fmt::format("{}({})+", deferred, name);
        case 2:
            return fmt::format("{}-({})", deferred, name);
        default:
            const Word index = next_word();
            return is_pc ? fmt::format("{}{:o}", deferred, from_pc(index))
                         : fmt::format("{}{:o}({})", deferred, index, name);
        }
    }

    Word address_;
    std::array<Word, 3> words_;
    unsigned length_ = 1;
};

} // namespace

Disassembly disassemble(Word address, std::array<Word, 3> words) {
    const Instruction* instruction = find_instruction(words[0]);
    if (instruction == nullptr) {
        return {fmt::format(".WORD {:o}", words[0]), 1};
    }
    InstructionReader reader{address, words};
    std::string text = reader.text(*instruction);
    return {std::move(text), reader.length()};
}

} // namespace callsim::pdp11
