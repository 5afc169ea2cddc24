// The frames of the 8086 and of both wider cores.

#include "callsim/boards/x86/board.hpp"
#include "callsim/cpu/x86/isa/decoding.hpp"
#include "callsim/observe/stack/pushdown.hpp"

#include <fmt/format.h>

namespace callsim::stack {
namespace {

/// An instruction, and what it does to the stack.
class X86Reading {
public:
    X86Reading(const ZydisDecodedInstruction& info, std::span<const ZydisDecodedOperand> operands,
               unsigned word_bytes)
        : info_{info}, operands_{operands.first(info.operand_count)}, word_{word_bytes} {}

    void note_flow(Effect& effect) const {
        using enum Effect::Flow;
        const bool is_relative =
            !operands_.empty() && is_number(0) && operands_[0].imm.is_relative != 0;
        effect.target = is_relative ? effect.address + effect.length + operands_[0].imm.value.u : 0;
        switch (info_.meta.category) {
        case ZYDIS_CATEGORY_COND_BR:
            effect.flow = branch;
            break;
        case ZYDIS_CATEGORY_UNCOND_BR:
            effect.flow = is_relative ? jump : unknown;
            break;
        case ZYDIS_CATEGORY_CALL:
            effect.flow = call;
            effect.pushed_by_call =
                std::uint64_t{word_} * (info_.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR ? 2 : 1);
            break;
        case ZYDIS_CATEGORY_RET:
            effect.flow = ret;
            effect.discards = is_number(0) ? operands_[0].imm.value.u : 0;
            break;
        default:
            effect.flow = is(ZYDIS_MNEMONIC_HLT) || is(ZYDIS_MNEMONIC_INT3) ? unknown : next;
        }
    }

    void note_stack(Effect& effect) const {
        const bool is_on_sp = names(0, ZYDIS_REGISTER_RSP) && is_number(1);
        if (is(ZYDIS_MNEMONIC_PUSH) && operands_[0].type == ZYDIS_OPERAND_TYPE_REGISTER) {
            effect.pushes = {saving(operands_[0].reg.value)};
        } else if (info_.meta.category == ZYDIS_CATEGORY_PUSH) {
            effect.pushes = {{Role::temporary, word_}};
        } else if (info_.meta.category == ZYDIS_CATEGORY_POP) {
            effect.pops = word_;
        } else if (is(ZYDIS_MNEMONIC_ENTER)) {
            const std::uint64_t display = word_ * (operands_[1].imm.value.u % 32);
            effect.pushes = {saving(frame_pointer(word_)),
                             {Role::display, display},
                             {Role::local, operands_[0].imm.value.u}};
            effect.sets_frame_pointer = display + operands_[0].imm.value.u;
        } else if (is_on_sp && is(ZYDIS_MNEMONIC_MOV)) {
            effect.loads_sp = operands_[1].imm.value.u;
        } else if (is_on_sp && (is(ZYDIS_MNEMONIC_ADD) || is(ZYDIS_MNEMONIC_SUB))) {
            const std::int64_t rise =
                is(ZYDIS_MNEMONIC_ADD) ? operands_[1].imm.value.s : -operands_[1].imm.value.s;
            effect.discards = std::max<std::int64_t>(rise, 0);
            effect.pushes.assign(rise < 0 ? 1 : 0,
                                 {Role::local, static_cast<std::uint64_t>(-rise)});
        } else if (is(ZYDIS_MNEMONIC_MOV) && names(0, ZYDIS_REGISTER_RBP) &&
                   names(1, ZYDIS_REGISTER_RSP)) {
            effect.sets_frame_pointer = 0;
        }
    }

    /// Only System V lets a procedure keep anything under the stack pointer.
    void note_operands(Effect& effect) const {
        constexpr std::uint64_t red_zone = 128;
        for (const ZydisDecodedOperand& operand : operands_.first(info_.operand_count_visible)) {
            if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER &&
                (operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0) {
                effect.written |= bit_of(operand.reg.value);
            } else if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY && operand.mem.disp.value < 0) {
                const auto under = static_cast<std::uint64_t>(-operand.mem.disp.value);
                effect.reach_under_sp =
                    operand.mem.base == ZYDIS_REGISTER_RSP && under <= red_zone ? under : 0;
                effect.reach_under_frame_pointer =
                    operand.mem.base == ZYDIS_REGISTER_RBP ? under : 0;
            }
        }
    }

    static ZydisRegister frame_pointer(unsigned word_bytes) {
        return word_bytes == 2   ? ZYDIS_REGISTER_BP
               : word_bytes == 4 ? ZYDIS_REGISTER_EBP
                                 : ZYDIS_REGISTER_RBP;
    }

private:
    static ZydisRegister whole(ZydisRegister name) {
        return ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    }
    static std::uint32_t bit_of(ZydisRegister name) {
        return ZydisRegisterGetClass(whole(name)) == ZYDIS_REGCLASS_GPR64
                   ? 1U << ZydisRegisterGetId(whole(name))
                   : 0;
    }
    [[nodiscard]] Effect::Push saving(ZydisRegister name) const {
        return {Role::saved_register, word_, ZydisRegisterGetString(name), bit_of(name)};
    }
    [[nodiscard]] bool is(ZydisMnemonic mnemonic) const { return info_.mnemonic == mnemonic; }
    [[nodiscard]] bool is_number(std::size_t index) const {
        return index < operands_.size() && operands_[index].type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
    }
    [[nodiscard]] bool names(std::size_t index, ZydisRegister name) const {
        return index < operands_.size() && operands_[index].type == ZYDIS_OPERAND_TYPE_REGISTER &&
               whole(operands_[index].reg.value) == name;
    }

    const ZydisDecodedInstruction& info_;
    std::span<const ZydisDecodedOperand> operands_;
    unsigned word_;
};

class X86Frames final : public PushdownFrames {
public:
    X86Frames(const Guest& run, unsigned word_bytes)
        : PushdownFrames{run, word_bytes}, word_{word_bytes}, prefix_{word_bytes == 2   ? ""
                                                                      : word_bytes == 4 ? "e"
                                                                                        : "r"} {
        start_at(stack_offset(guest().read_register(prefix_ + "sp")));
    }

private:
    /// The 8086's pointers are offsets in the stack segment.
    [[nodiscard]] Address stack_base() const override {
        return word_ == 2 ? 16 * guest().read_register("ss") : 0;
    }
    /// With SP at 0, an 8086's stack is empty, and has the whole segment below it.
    [[nodiscard]] Address stack_offset(std::uint64_t sp) const {
        return word_ == 2 ? ((sp - 1) & 0xFFFF) + 1 : sp;
    }

    [[nodiscard]] Effect decode(Address address) const override {
        std::array<unsigned char, ZYDIS_MAX_INSTRUCTION_LENGTH> bytes{};
        const std::size_t count = guest().board.peek(address, bytes);
        const x86::Decoding decoding{word_, std::span{bytes}.first(count)};
        if (ZYAN_FAILED(decoding.status)) {
            return {address, 1};
        }
        Effect effect{address, decoding.whole.length};
        const X86Reading reading{decoding.whole, decoding.operands, word_};
        reading.note_flow(effect);
        reading.note_stack(effect);
        reading.note_operands(effect);
        if (effect.loads_sp) {
            effect.loads_sp = stack_base() + stack_offset(*effect.loads_sp & 0xFFFF'FFFF);
        }
        return effect;
    }

    [[nodiscard]] Linkage linkage(Address site, Address /*entry_sp*/) const override {
        const std::uint64_t linked = decode(site).pushed_by_call;
        Linkage known{{{Role::return_address, word_}}, linked == 0};
        if (linked != word_) {
            known.cells.push_back({Role::return_address, word_, "cs"});
        }
        if (linked == 0) { // an interrupt
            known.cells.push_back({Role::saved_register, word_, "flags"});
        }
        return known;
    }

    [[nodiscard]] Address stack_pointer() const override {
        return stack_base() + stack_offset(guest().read_register(prefix_ + "sp"));
    }

    [[nodiscard]] Address stack_pointer_at(std::uint32_t level) const override {
        const auto* flat = dynamic_cast<const x86::FlatBoard*>(&guest().board);
        return flat != nullptr ? flat->stack_top() - level : stack_base() + (-level & 0xFFFF);
    }

    void add_pointers(StackView& view) const override {
        for (const char* name : {"sp", "bp"}) {
            point_at(view, stack_base() + guest().read_register(prefix_ + name), prefix_ + name);
        }
        if (word_ == 2) {
            add_segments(view);
        }
    }

    void add_segments(StackView& view) const {
        for (Frame& frame : view.frames) {
            for (Slot& slot : frame.slots) {
                if (slot.address) {
                    slot.segmented =
                        fmt::format("ss:{:04X}", (*slot.address - stack_base()) & 0xFFFF);
                }
            }
        }
        const std::uint64_t ss = guest().read_register("ss");
        const std::uint64_t ds = guest().read_register("ds");
        view.segments =
            fmt::format("ss = {:04X}, ds = {:04X}: {}", ss, ds,
                        ss == ds ? "the stack and the data share a segment"
                                 : "an offset in the stack is another place in the data");
    }

    unsigned word_;
    std::string prefix_;
};

} // namespace

std::unique_ptr<FrameSource> x86_frames(const Guest& guest) {
    return std::make_unique<X86Frames>(guest, guest.machine.word.bytes);
}

} // namespace callsim::stack
