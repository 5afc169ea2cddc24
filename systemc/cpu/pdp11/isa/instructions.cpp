#include "callsim/cpu/pdp11/isa/instructions.hpp"

#include <algorithm>

namespace callsim::pdp11 {
namespace {

constexpr Instruction instruction_table[] = {
    {"HALT", 0000000, Format::none, Operation::halt},
    {"WAIT", 0000001, Format::none, Operation::wait},
    {"RTI", 0000002, Format::none, Operation::rti},
    {"BPT", 0000003, Format::none, Operation::bpt},
    {"IOT", 0000004, Format::none, Operation::iot},
    {"RESET", 0000005, Format::none, Operation::reset},
    {"RTT", 0000006, Format::none, Operation::rtt},
    {"START", 0000012, Format::none, Operation::start},
    {"STEP", 0000016, Format::none, Operation::step},
    {"JMP", 0000100, Format::destination, Operation::jmp},
    {"RTS", 0000200, Format::single_register, Operation::rts},
    {"CCC", 0000240, Format::flags, Operation::clear_flags},
    {"SCC", 0000260, Format::flags, Operation::set_flags},
    {"SWAB", 0000300, Format::destination, Operation::swab},
    {"BR", 0000400, Format::branch, Operation::branch},
    {"BNE", 0001000, Format::branch, Operation::branch},
    {"BEQ", 0001400, Format::branch, Operation::branch},
    {"BGE", 0002000, Format::branch, Operation::branch},
    {"BLT", 0002400, Format::branch, Operation::branch},
    {"BGT", 0003000, Format::branch, Operation::branch},
    {"BLE", 0003400, Format::branch, Operation::branch},
    {"BPL", 0100000, Format::branch, Operation::branch},
    {"BMI", 0100400, Format::branch, Operation::branch},
    {"BHI", 0101000, Format::branch, Operation::branch},
    {"BLOS", 0101400, Format::branch, Operation::branch},
    {"BVC", 0102000, Format::branch, Operation::branch},
    {"BVS", 0102400, Format::branch, Operation::branch},
    {"BCC", 0103000, Format::branch, Operation::branch},
    {"BCS", 0103400, Format::branch, Operation::branch},
    {"JSR", 0004000, Format::register_destination, Operation::jsr},
    {"CLR", 0005000, Format::destination, Operation::clr},
    {"CLRB", 0105000, Format::destination, Operation::clr, true},
    {"COM", 0005100, Format::destination, Operation::com},
    {"COMB", 0105100, Format::destination, Operation::com, true},
    {"INC", 0005200, Format::destination, Operation::inc},
    {"INCB", 0105200, Format::destination, Operation::inc, true},
    {"DEC", 0005300, Format::destination, Operation::dec},
    {"DECB", 0105300, Format::destination, Operation::dec, true},
    {"NEG", 0005400, Format::destination, Operation::neg},
    {"NEGB", 0105400, Format::destination, Operation::neg, true},
    {"ADC", 0005500, Format::destination, Operation::adc},
    {"ADCB", 0105500, Format::destination, Operation::adc, true},
    {"SBC", 0005600, Format::destination, Operation::sbc},
    {"SBCB", 0105600, Format::destination, Operation::sbc, true},
    {"TST", 0005700, Format::destination, Operation::tst},
    {"TSTB", 0105700, Format::destination, Operation::tst, true},
    {"ROR", 0006000, Format::destination, Operation::ror},
    {"RORB", 0106000, Format::destination, Operation::ror, true},
    {"ROL", 0006100, Format::destination, Operation::rol},
    {"ROLB", 0106100, Format::destination, Operation::rol, true},
    {"ASR", 0006200, Format::destination, Operation::asr},
    {"ASRB", 0106200, Format::destination, Operation::asr, true},
    {"ASL", 0006300, Format::destination, Operation::asl},
    {"ASLB", 0106300, Format::destination, Operation::asl, true},
    {"MARK", 0006400, Format::count, Operation::mark},
    {"SXT", 0006700, Format::destination, Operation::sxt},
    {"MTPS", 0106400, Format::destination, Operation::mtps, true},
    {"MFPS", 0106700, Format::destination, Operation::mfps, true},
    {"MOV", 0010000, Format::source_destination, Operation::mov},
    {"MOVB", 0110000, Format::source_destination, Operation::mov, true},
    {"CMP", 0020000, Format::source_destination, Operation::cmp},
    {"CMPB", 0120000, Format::source_destination, Operation::cmp, true},
    {"BIT", 0030000, Format::source_destination, Operation::bit},
    {"BITB", 0130000, Format::source_destination, Operation::bit, true},
    {"BIC", 0040000, Format::source_destination, Operation::bic},
    {"BICB", 0140000, Format::source_destination, Operation::bic, true},
    {"BIS", 0050000, Format::source_destination, Operation::bis},
    {"BISB", 0150000, Format::source_destination, Operation::bis, true},
    {"ADD", 0060000, Format::source_destination, Operation::add},
    {"SUB", 0160000, Format::source_destination, Operation::sub},
    {"XOR", 0074000, Format::register_destination, Operation::exclusive_or},
    {"SOB", 0077000, Format::loop, Operation::sob},
    {"EMT", 0104000, Format::code, Operation::emt},
    {"TRAP", 0104400, Format::code, Operation::trap},
};

/// The bits of a word that do not choose the instruction.
constexpr unsigned free_bits(const Instruction& instruction) {
    switch (instruction.format) {
    case Format::none:
        // The console-mode returns are decoded without their two low bits.
        return instruction.opcode > 7 ? 03 : 0;
    case Format::single_register:
        return 07;
    case Format::flags:
        return 017;
    case Format::destination:
    case Format::count:
        return 077;
    case Format::branch:
    case Format::code:
        return 0377;
    case Format::register_destination:
    case Format::loop:
        return 0777;
    case Format::source_destination:
        return 07777;
    }
    return 0;
}

} // namespace

std::span<const Instruction> instructions() {
    return instruction_table;
}

const Instruction* find_instruction(Word word) {
    const auto* found = std::ranges::find_if(instruction_table, [word](const Instruction& entry) {
        return ((word ^ entry.opcode) & ~free_bits(entry)) == 0;
    });
    return found == std::end(instruction_table) ? nullptr : found;
}

} // namespace callsim::pdp11
