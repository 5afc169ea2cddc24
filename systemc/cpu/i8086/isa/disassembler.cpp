#include "callsim/cpu/i8086/isa/disassembler.hpp"

#include <fmt/format.h>

#include <array>
#include <string_view>

namespace callsim::i8086 {
namespace {

using Eight = std::array<std::string_view, 8>;

constexpr Eight byte_names = {"al", "cl", "dl", "bl", "ah", "ch", "dh", "bh"};
constexpr Eight word_names = {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"};
constexpr std::array segment_names = {"es", "cs", "ss", "ds"};
constexpr Eight address_names = {"bx+si", "bx+di", "bp+si", "bp+di", "si", "di", "bp", "bx"};
constexpr Eight alu_names = {"add", "or", "adc", "sbb", "and", "sub", "xor", "cmp"};
constexpr Eight shift_names = {"rol", "ror", "rcl", "rcr", "shl", "shr", "setmo", "sar"};
constexpr std::array condition_names = {"o", "no", "b",  "ae", "e", "ne", "be", "a",
                                        "s", "ns", "pe", "po", "l", "ge", "le", "g"};

// In a pattern a capital stands for an operand. M: r/m. N: r/m with its size. R: reg. S: segment
// register. A: AL or AX. I: immediate. B, W: a byte, a word. X: a byte with its sign extended.
// J, K: a short and a near target. P: a far one. D: a direct address. E: the number of an ESC.
// clang-format off
constexpr std::array<std::string_view, 128> upper_patterns = {
    " N,I", " N,I", " N,I", " N,X", "test M,R", "test M,R", "xchg R,M", "xchg R,M",
    "mov M,R", "mov M,R", "mov R,M", "mov R,M", "mov M,S", "lea R,M", "mov S,M", "pop N",
    "nop", "", "", "", "", "", "", "",
    "cbw", "cwd", "call P", "wait", "pushf", "popf", "sahf", "lahf",
    "mov A,D", "mov A,D", "mov D,A", "mov D,A", "movsb", "movsw", "cmpsb", "cmpsw",
    "test A,I", "test A,I", "stosb", "stosw", "lodsb", "lodsw", "scasb", "scasw",
    "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "",
    "", "", "ret W", "ret", "les R,M", "lds R,M", "mov N,I", "mov N,I",
    "", "", "retf W", "retf", "int3", "int B", "into", "iret",
    " N,1", " N,1", " N,cl", " N,cl", "aam B", "aad B", "salc", "xlatb",
    "", "", "", "", "", "", "", "",
    "loopne J", "loope J", "loop J", "jcxz J", "in A,B", "in A,B", "out B,A", "out B,A",
    "call K", "jmp K", "jmp P", "jmp short J", "in A,dx", "in A,dx", "out dx,A", "out dx,A",
    "lock", "lock", "repne", "rep", "hlt", "cmc", "", "",
    "clc", "stc", "cli", "sti", "cld", "std", "", ""};
constexpr Eight group_f6 = {"test N,I", "test N,I", "not N", "neg N", "mul N", "imul N", "div N", "idiv N"};
constexpr Eight group_fe = {"inc N", "dec N", "call N", "call far M", "jmp N", "jmp far M", "push N", "push N"};
// clang-format on

std::string lower_pattern(unsigned opcode) {
    constexpr std::array forms = {"M,R", "R,M", "A,I"};
    constexpr std::array stepping = {"inc", "dec", "push", "pop"};
    constexpr std::array adjusting = {"daa", "das", "aaa", "aas"};
    if (opcode >= 0x70) {
        return fmt::format("j{} J", condition_names[opcode & 15]);
    }
    if (opcode >= 0x40) {
        return fmt::format("{} {}", stepping[opcode >> 3 & 3], word_names[opcode & 7]);
    }
    if ((opcode & 7) < 6) {
        return fmt::format("{} {}", alu_names[opcode >> 3], forms[opcode >> 1 & 3]);
    }
    if (opcode < 0x20) {
        return fmt::format("{} {}", stepping[2 + opcode % 2], segment_names[opcode >> 3]);
    }
    return opcode % 2 == 0 ? segment_names[opcode >> 3 & 3] : adjusting[opcode >> 3 & 3];
}

std::string pattern_of(unsigned opcode, unsigned reg) {
    if (opcode < 0x80) {
        return lower_pattern(opcode);
    }
    const std::string_view listed = upper_patterns[opcode - 0x80];
    if (!listed.empty()) {
        const Eight& group = opcode < 0x84 ? alu_names : shift_names;
        return fmt::format("{}{}", listed.starts_with(' ') ? group[reg] : "", listed);
    }
    switch (opcode & 0xF8) {
    case 0x90:
        return fmt::format("xchg ax,{}", word_names[opcode & 7]);
    case 0xB0:
        return fmt::format("mov {},B", byte_names[opcode & 7]);
    case 0xB8:
        return fmt::format("mov {},W", word_names[opcode & 7]);
    case 0xD8:
        return "esc E,M";
    default:
        return std::string{(opcode < 0xF8 ? group_f6 : group_fe)[reg]};
    }
}

class Reader {
public:
    Reader(Word ip, std::span<const Byte> bytes) : ip_{ip}, bytes_{bytes} {}

    Disassembly read() {
        std::string text;
        for (opcode_ = byte(); is_prefix(opcode_); opcode_ = byte()) {
            if (is_segment_prefix(opcode_)) {
                segment_ = pattern_of(opcode_, 0);
            } else {
                text += pattern_of(opcode_, 0) + ' ';
            }
        }
        opcode_ = without_alias(opcode_);
        is_word_ = opcode_ % 2 != 0 || (opcode_ & 0xFC) == 0x8C || opcode_ == 0xC4 ||
                   (opcode_ & 0xF8) == 0xD8;
        modrm_ = ModRm{has_modrm(opcode_) ? byte() : 0U};
        const std::string pattern = pattern_of(opcode_, modrm_.reg);
        for (const char letter : pattern) {
            text += expand(letter);
        }
        return {segment_.empty() ? text : segment_ + ' ' + text,
                pattern.substr(0, pattern.find(' ')), length_};
    }

private:
    Byte byte() { return length_++ < bytes_.size() ? bytes_[length_ - 1] : 0; }
    Word word() {
        const Byte low = byte();
        return static_cast<Word>(low | byte() << 8);
    }
    static std::string hex(int value) { return fmt::format("{:#x}", value); }
    [[nodiscard]] std::string target(int distance) const {
        return hex(static_cast<Word>(ip_ + length_ + distance));
    }
    [[nodiscard]] std::string register_name(unsigned number) const {
        return std::string{(is_word_ ? word_names : byte_names)[number]};
    }

    std::string bracketed(const std::string& address) {
        std::string text = fmt::format("[{}{}{}]", segment_, segment_.empty() ? "" : ":", address);
        segment_.clear();
        return text;
    }

    std::string rm() {
        if (!modrm_.is_memory()) {
            return register_name(modrm_.rm);
        }
        if (modrm_.is_direct()) {
            return bracketed(hex(word()));
        }
        const int displacement = modrm_.mode == 0   ? 0
                                 : modrm_.mode == 1 ? static_cast<std::int8_t>(byte())
                                                    : static_cast<std::int16_t>(word());
        return bracketed(std::string{address_names[modrm_.rm]} +
                         (displacement == 0 ? "" : fmt::format("{:+#x}", displacement)));
    }

    std::string expand(char letter) {
        switch (letter) {
        case 'M':
            return rm();
        case 'N':
            return (!modrm_.is_memory() ? "" : is_word_ ? "word " : "byte ") + rm();
        case 'R':
            return register_name(modrm_.reg);
        case 'S':
            return segment_names[modrm_.reg & 3];
        case 'A':
            return register_name(0);
        case 'I':
            return hex(is_word_ ? word() : byte());
        case 'B':
            return hex(byte());
        case 'W':
            return hex(word());
        case 'X':
            return hex(static_cast<std::int8_t>(byte()));
        case 'J':
            return target(static_cast<std::int8_t>(byte()));
        case 'K':
            return target(word());
        case 'P': {
            const Word offset = word();
            return hex(word()) + ':' + hex(offset);
        }
        case 'D':
            return bracketed(hex(word()));
        case 'E':
            return hex(static_cast<int>((opcode_ & 7) << 3 | modrm_.reg));
        default:
            return {letter};
        }
    }

    Word ip_;
    std::span<const Byte> bytes_;
    unsigned length_ = 0;
    Byte opcode_ = 0;
    ModRm modrm_{0};
    bool is_word_ = false;
    std::string segment_; ///< an override that no operand has shown yet
};

} // namespace

Disassembly disassemble(Word ip, std::span<const Byte> bytes) {
    return Reader{ip, bytes}.read();
}

} // namespace callsim::i8086
