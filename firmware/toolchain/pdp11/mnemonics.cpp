#include "callsim/toolchain/pdp11/mnemonics.hpp"

#include <unordered_map>

namespace callsim::pdp11::macro11 {
namespace {

using MnemonicTable = std::unordered_map<std::string, Mnemonic>;

constexpr Mnemonic extended_arithmetic(Word opcode) {
    return {.opcode = opcode, .format = Format::register_destination, .register_last = true};
}

MnemonicTable make_mnemonics() {
    MnemonicTable table{
        // Other names for what the VM1 has.
        {"NOP", {0000240, Format::none}},
        {"CLC", {0000241, Format::none}},
        {"CLV", {0000242, Format::none}},
        {"CLZ", {0000244, Format::none}},
        {"CLN", {0000250, Format::none}},
        {"SEC", {0000261, Format::none}},
        {"SEV", {0000262, Format::none}},
        {"SEZ", {0000264, Format::none}},
        {"SEN", {0000270, Format::none}},
        {"BHIS", {0103000, Format::branch}},
        {"BLO", {0103400, Format::branch}},
        {"CALL", {0004700, Format::destination}},
        {"CALLR", {0000100, Format::destination}},
        {"RETURN", {0000207, Format::none}},
        // What only other PDP-11s have.
        {"MUL", extended_arithmetic(0070000)},
        {"DIV", extended_arithmetic(0071000)},
        {"ASH", extended_arithmetic(0072000)},
        {"ASHC", extended_arithmetic(0073000)},
        {"FADD", {0075000, Format::single_register}},
        {"FSUB", {0075010, Format::single_register}},
        {"FMUL", {0075020, Format::single_register}},
        {"FDIV", {0075030, Format::single_register}},
        {"MFPI", {0006500, Format::destination}},
        {"MTPI", {0006600, Format::destination}},
        {"MFPD", {0106500, Format::destination}},
        {"MTPD", {0106600, Format::destination}},
        {"MFPT", {0000007, Format::none}},
        {"SPL", {0000230, Format::count, 7}},
    };
    for (auto& [name, mnemonic] : table) {
        mnemonic.is_on_vm1 = find_instruction(mnemonic.opcode) != nullptr;
    }
    for (const Instruction& instruction : instructions()) {
        Mnemonic mnemonic{instruction.opcode, instruction.format};
        if (instruction.format == Format::flags) {
            mnemonic = {static_cast<Word>(instruction.opcode | 017), Format::none};
        }
        // START is also the commonest label, whose absence must not pass for the number 12.
        mnemonic.is_permanent =
            instruction.operation != Operation::start && instruction.operation != Operation::step;
        table.emplace(instruction.mnemonic, mnemonic);
    }
    return table;
}

} // namespace

const Mnemonic* find_mnemonic(const std::string& name) {
    static const MnemonicTable table = make_mnemonics();
    const auto found = table.find(name);
    return found == table.end() ? nullptr : &found->second;
}

std::optional<unsigned> find_register(std::string_view name) {
    if (name.size() == 2 && name[0] == 'R' && name[1] >= '0' && name[1] <= '7') {
        return name[1] - '0';
    }
    if (name == "SP" || name == "PC") {
        return name == "SP" ? sp_register : pc_register;
    }
    return std::nullopt;
}

bool is_reserved_register(std::string_view name) {
    return find_register(name) && name != "R6" && name != "R7";
}

} // namespace callsim::pdp11::macro11
