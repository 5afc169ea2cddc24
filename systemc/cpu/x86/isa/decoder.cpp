#include "callsim/cpu/x86/isa/decoder.hpp"

#include "callsim/cpu/x86/isa/decoding.hpp"
#include "callsim/cpu/x86/isa/operations.hpp"

#include <algorithm>

namespace callsim::x86 {
namespace {

std::uint8_t number_of(ZydisRegister name) {
    const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    const bool is_general = whole >= ZYDIS_REGISTER_RAX && whole <= ZYDIS_REGISTER_R15;
    return static_cast<std::uint8_t>(is_general ? whole - ZYDIS_REGISTER_RAX : no_register);
}

RegisterSet set_of(ZydisRegister name) {
    return static_cast<RegisterSet>(1U << number_of(name));
}

bool is_jump(Op op) {
    return op >= Op::jmp && op <= Op::ret;
}

/// Turns a decoding into an Instruction.
class Condenser {
public:
    Condenser(Mode mode, Word address, const Decoding& decoding)
        : mode_{mode}, decoding_{decoding} {
        const ZydisDecodedInstruction& whole = decoding.whole;
        out_.address = address;
        out_.op = operation_of(whole);
        out_.length = whole.length;
        out_.size = whole.operand_width / 8;
        out_.address_size = whole.address_width / 8;
        out_.mnemonic = static_cast<std::uint16_t>(whole.mnemonic);
        out_.condition = whole.opcode & 15;
        out_.has_displacement = whole.raw.disp.size != 0;
        out_.has_immediate = whole.raw.imm[0].size != 0;
    }

    Instruction condense() {
        const ZydisDecodedInstruction& whole = decoding_.whole;
        read_prefixes();
        for (unsigned index = 0; out_.op != Op::nop && index < whole.operand_count; ++index) {
            const ZydisDecodedOperand& operand = decoding_.operands[index];
            note_use(operand);
            if (out_.op == Op::x87) {
                read_x87_operand(operand);
            } else if (index < whole.operand_count_visible && index < out_.operands.size()) {
                out_.operands[index] = operand_of(operand, index);
            }
        }
        if (out_.op == Op::x87) {
            const auto& form = whole.raw.modrm;
            out_.second_immediate = static_cast<std::uint16_t>(whole.opcode << 8 | form.mod << 6 |
                                                               form.reg << 3 | form.rm);
        }
        out_.is_locked = (whole.attributes & ZYDIS_ATTRIB_HAS_LOCK) != 0 ||
                         (out_.op == Op::xchg && out_.operands[0].is_memory());
        const bool is_narrow_jump = is_jump(out_.op) && out_.size != bytes_of(mode_);
        if (is_narrow_jump || (out_.op == Op::syscall && mode_ == Mode::x32)) {
            out_.op = Op::unmodelled;
        }
        return out_;
    }

private:
    /// REX is free, a repeat is part of the string instruction's count, and Jcc's 0F is free. So is
    /// the prefix that is part of an SSE opcode.
    void read_prefixes() {
        const ZydisDecodedInstruction& whole = decoding_.whole;
        for (const auto& prefix : std::span{whole.raw.prefixes}.first(whole.raw.prefix_count)) {
            if (out_.op == Op::sse && prefix.type == ZYDIS_PREFIX_TYPE_MANDATORY) {
                continue;
            }
            if (prefix.value == 0xF2 || prefix.value == 0xF3) {
                out_.repeat = prefix.value == 0xF3 ? Instruction::Repeat::while_equal
                                                   : Instruction::Repeat::while_different;
            } else if ((prefix.value & 0xF0) != 0x40) {
                ++out_.prefixes;
            }
        }
        if (whole.opcode_map != ZYDIS_OPCODE_MAP_DEFAULT && out_.op != Op::jcc) {
            ++out_.prefixes;
        }
    }

    void note_use(const ZydisDecodedOperand& operand) {
        if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY) {
            out_.address_registers |= set_of(operand.mem.base);
            out_.address_registers |= set_of(operand.mem.index);
            note_segment(operand.mem.segment);
        }
        if (operand.type != ZYDIS_OPERAND_TYPE_REGISTER ||
            (operand.visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN &&
             number_of(operand.reg.value) == sp)) {
            return;
        }
        const RegisterSet named = set_of(operand.reg.value);
        const bool is_byte = operand.size == 8;
        if ((operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0) {
            out_.written |= named;
            out_.bytes_written |= is_byte ? named : RegisterSet{0};
        }
        if ((operand.actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0 && !is_byte) {
            out_.words_read |= named;
        }
    }

    void note_segment(ZydisRegister name) {
        if ((name != ZYDIS_REGISTER_FS && name != ZYDIS_REGISTER_GS) || out_.op == Op::lea) {
            return;
        }
        out_.segment = name == ZYDIS_REGISTER_FS ? fs_base : gs_base;
        const bool forms_own_address = (out_.op >= Op::movs && out_.op <= Op::scas) ||
                                       out_.op == Op::xlat ||
                                       out_.mnemonic == ZYDIS_MNEMONIC_MASKMOVDQU;
        if (forms_own_address || out_.address_size == 2) {
            out_.op = Op::segment_use;
        }
    }

    /// Its registers are named by its opcode. Memory is the first operand if it is written.
    void read_x87_operand(const ZydisDecodedOperand& operand) {
        if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY) {
            const unsigned index = (operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0 ? 0 : 1;
            out_.operands[index] = operand_of(operand, index);
        }
    }

    Operand operand_of(const ZydisDecodedOperand& operand, unsigned index) {
        const auto size = static_cast<std::uint8_t>(operand.size / 8);
        switch (operand.type) {
        case ZYDIS_OPERAND_TYPE_REGISTER:
            return register_operand(operand, size);
        case ZYDIS_OPERAND_TYPE_MEMORY:
            read_address(operand.mem);
            return {Operand::Kind::memory, 0, size};
        case ZYDIS_OPERAND_TYPE_POINTER:
            out_.second_immediate = operand.ptr.segment;
            return constant(operand.ptr.offset);
        default:
            if (out_.op == Op::enter && index == 1) {
                out_.second_immediate = operand.imm.value.u & 0xFF;
                return {};
            }
            return constant(operand.imm.value.u + (operand.imm.is_relative != 0 ? out_.next() : 0));
        }
    }

    Operand constant(Word value) {
        out_.immediate = value;
        return {Operand::Kind::immediate, 0, out_.size};
    }

    Operand register_operand(const ZydisDecodedOperand& operand, std::uint8_t size) {
        const ZydisRegister name = operand.reg.value;
        if (const std::uint8_t number = number_of(name); number != no_register) {
            const bool is_high = name >= ZYDIS_REGISTER_AH && name <= ZYDIS_REGISTER_BH;
            return {is_high ? Operand::Kind::high_byte : Operand::Kind::general, number, size};
        }
        const ZydisRegisterClass kind = ZydisRegisterGetClass(name);
        if (kind == ZYDIS_REGCLASS_XMM && out_.op == Op::sse) {
            return {Operand::Kind::vector, static_cast<std::uint8_t>(ZydisRegisterGetId(name)),
                    size};
        }
        const bool is_thread_segment = name == ZYDIS_REGISTER_FS || name == ZYDIS_REGISTER_GS;
        if (kind != ZYDIS_REGCLASS_SEGMENT) {
            out_.op = kind >= ZYDIS_REGCLASS_X87 && kind <= ZYDIS_REGCLASS_ZMM ? Op::floating_point
                                                                               : Op::unmodelled;
        } else if ((operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0) {
            out_.op = is_thread_segment && out_.op == Op::mov ? Op::load_segment : Op::segment_use;
        }
        if (is_thread_segment) {
            return {Operand::Kind::general, name == ZYDIS_REGISTER_FS ? fs_selector : gs_selector,
                    2};
        }
        return constant(selector_in(name));
    }

    /// The other segment registers never change, so reading one is reading a constant.
    [[nodiscard]] Word selector_in(ZydisRegister name) const {
        const bool holds_data =
            name == ZYDIS_REGISTER_SS ||
            (mode_ == Mode::x32 && (name == ZYDIS_REGISTER_DS || name == ZYDIS_REGISTER_ES));
        return name == ZYDIS_REGISTER_CS ? code_selector(mode_) : holds_data ? data_selector : 0;
    }

    void read_address(const ZydisDecodedOperandMem& memory) {
        const bool is_relative =
            memory.base == ZYDIS_REGISTER_RIP || memory.base == ZYDIS_REGISTER_EIP;
        out_.base = number_of(memory.base);
        out_.index = number_of(memory.index);
        out_.scale = std::max<std::uint8_t>(memory.scale, 1);
        out_.displacement = memory.disp.value + (is_relative ? out_.next() : 0);
        // Zydis 4.0 names r13d and drops the displacement, where the encoding has no base.
        if (const auto& raw = decoding_.whole.raw;
            memory.base == ZYDIS_REGISTER_R13D && raw.modrm.mod == 0) {
            out_.base = no_register;
            out_.displacement = raw.disp.value;
        }
    }

    Mode mode_;
    const Decoding& decoding_;
    Instruction out_;
};

ZydisFormatter make_formatter() {
    ZydisFormatter formatter;
    ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
    for (const ZydisFormatterProperty padding :
         {ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE, ZYDIS_FORMATTER_PROP_DISP_PADDING,
          ZYDIS_FORMATTER_PROP_IMM_PADDING}) {
        ZydisFormatterSetProperty(&formatter, padding, ZYDIS_PADDING_DISABLED);
    }
    return formatter;
}

} // namespace

std::optional<Instruction> decode(Mode mode, Word address, std::span<const std::uint8_t> bytes) {
    const Decoding decoding{bytes_of(mode), bytes};
    if (decoding.status == ZYDIS_STATUS_NO_MORE_DATA) {
        return std::nullopt;
    }
    if (ZYAN_FAILED(decoding.status)) {
        return Instruction{.address = address};
    }
    Instruction instruction = Condenser{mode, address, decoding}.condense();
    if (bytes[0] == 0 && bytes[1] == 0) {
        instruction.op = Op::blank;
    }
    return instruction;
}

std::string disassemble(Mode mode, Word address, std::span<const std::uint8_t> bytes) {
    static const ZydisFormatter formatter = make_formatter();
    const Decoding decoding{bytes_of(mode), bytes};
    if (ZYAN_FAILED(decoding.status)) {
        return decoding.status == ZYDIS_STATUS_NO_MORE_DATA ? "(no memory)" : "(invalid)";
    }
    std::array<char, 256> text{};
    ZydisFormatterFormatInstruction(&formatter, &decoding.whole, decoding.operands.data(),
                                    decoding.whole.operand_count_visible, text.data(), text.size(),
                                    address, nullptr);
    return text.data();
}

} // namespace callsim::x86
