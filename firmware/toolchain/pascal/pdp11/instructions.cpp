// The choice of instructions, whatever the convention.

#include "callsim/toolchain/pascal/pdp11/generator.hpp"

#include <fmt/format.h>

#include <array>

namespace callsim::pascal::pdp11 {
namespace {

constexpr Register stack_pointer = 6;

std::string_view branch_for(Relation relation) {
    constexpr std::array branches = {"BEQ", "BNE", "BLT", "BGE", "BGT", "BLE"};
    return branches.at(static_cast<std::size_t>(relation));
}

/// The part of an address that is known before the run.
std::string displacement(const Operand& memory) {
    const Variable* variable = memory.variable;
    if (variable == nullptr || !variable->is_global) {
        return number(memory.value + (variable != nullptr ? variable->offset : 0));
    }
    const std::string offset = number(memory.value);
    return Assembly::name_of(*variable) + (offset == "0"      ? ""
                                           : offset[0] == '-' ? offset
                                                              : "+" + offset);
}

std::int64_t extra_bytes(std::string_view operand) {
    const bool is_register =
        operand.size() == 2 && (operand[0] == 'R' || operand == "SP" || operand == "PC");
    return operand.empty() || is_register || operand[0] == '(' || operand.starts_with("-(") ? 0 : 2;
}

} // namespace

std::string number(std::int64_t value) {
    const auto word = static_cast<std::int16_t>(value);
    return fmt::format("{}{}", word, word < -7 || word > 7 ? "." : "");
}

std::string text_of(const Operand& operand) {
    switch (operand.kind) {
    case Operand::Kind::constant:
        return "#" + number(operand.value);
    case Operand::Kind::in_register:
        return operand.reg == stack_pointer ? "SP" : fmt::format("R{}", operand.reg);
    case Operand::Kind::frame_pointer:
        return "R4";
    default:
        std::string offset = displacement(operand);
        if (operand.reg == no_register) {
            return operand.variable->is_global ? offset : offset + "(R4)";
        }
        return fmt::format("{}({})", offset == "0" ? "" : offset,
                           text_of(Operand::in(operand.reg)));
    }
}

/// Until R4 points at the frame, SP reaches it.
Operand Generator::reached(Operand operand) const {
    if (operand.is_memory() && operand.reg == no_register && !operand.variable->is_global &&
        !(has_frame_pointer() && is_frame_open())) {
        operand.reg = stack_pointer;
        operand.value += depth_ - 2;
    }
    return operand;
}

void Generator::emit(std::string_view mnemonic, std::string_view first, std::string_view second,
                     std::string_view remark) {
    out.instruction(mnemonic,
                    second.empty() ? std::string{first} : fmt::format("{},{}", first, second),
                    remark);
    const bool is_branch = mnemonic[0] == 'B' && second.empty();
    address_ += is_branch ? 2 : 2 + extra_bytes(first) + extra_bytes(second);
}

void Generator::emit(std::string_view mnemonic, const Operand& source, const Operand& destination) {
    const std::string_view remark = remark_for(destination);
    emit(mnemonic, text_of(reached(source)), text_of(reached(destination)),
         remark.empty() ? remark_for(source) : remark);
}

void Generator::emit(std::string_view mnemonic, const Operand& operand) {
    emit(mnemonic, text_of(reached(operand)), {}, remark_for(operand));
}

void Generator::move(const Operand& source, std::string_view destination, std::string_view remark) {
    if (source == Operand::constant(0)) {
        return emit("CLR", destination, {}, remark);
    }
    emit("MOV", text_of(reached(source)), destination,
         remark.empty() ? remark_for(source) : remark);
}

void Generator::load(Register reg, const Operand& source) {
    if (!source.is_byte) {
        return move(source, text_of(Operand::in(reg)));
    }
    emit("MOVB", source, Operand::in(reg));
    emit("BIC", "#177400", text_of(Operand::in(reg)));
}

void Generator::load_address(Register reg, const Operand& memory) {
    const Operand cell = reached(memory);
    const bool is_absolute = cell.reg == no_register && cell.variable->is_global;
    if (!is_absolute && cell.reg != reg) {
        load(reg, cell.reg != no_register ? Operand::in(cell.reg)
                                          : Operand{Operand::Kind::frame_pointer});
    }
    if (const std::string offset = displacement(cell); offset != "0") {
        emit(is_absolute ? "MOV" : "ADD", "#" + offset, text_of(Operand::in(reg)),
             remark_for(memory));
    }
}

void Generator::load_procedure(Register reg, const Procedure& procedure) {
    emit("MOV", "#" + Assembly::name_of(procedure), text_of(Operand::in(reg)));
}

void Generator::store(const Operand& memory, const Operand& source) {
    if (memory.is_byte) {
        return emit("MOVB", source, memory);
    }
    move(source, text_of(reached(memory)), remark_for(memory));
}

void Generator::add(bool subtracts, const Operand& left, const Operand& right) {
    if (right == Operand::constant(1)) {
        return emit(subtracts ? "DEC" : "INC", left);
    }
    emit(subtracts ? "SUB" : "ADD", right, left);
}

/// The VM1 has no MUL or DIV.
void Generator::call_arithmetic(Op op, const Operand& left, const Operand& right, bool is_checked) {
    uses_arithmetic_ = true;
    move(left, "$A");
    move(right, "$B");
    emit("JSR", "PC", op == Op::multiply ? "$MUL" : "$DIV");
    if (is_checked) {
        fail_unless("BVC", Failure::overflow);
    }
    emit("MOV", op == Op::remainder ? "$B" : "$A", text_of(left));
}

void Generator::operate(Op op, const Operand& left, const Operand& right, bool is_checked) {
    switch (op) {
    case Op::add:
    case Op::subtract:
        add(op == Op::subtract, left, right);
        return is_checked ? fail_unless("BVC", Failure::overflow) : void();
    case Op::bit_and:
        if (right.is_constant()) {
            return emit("BIC", Operand::constant(~right.value), left);
        }
        move(right, "-(SP)");
        emit("COM", "(SP)");
        return emit("BIC", "(SP)+", text_of(left));
    case Op::bit_or:
        return emit("BIS", right, left);
    case Op::bit_xor:
        move(right, "-(SP)");
        emit("XOR", text_of(left), "(SP)");
        return emit("MOV", "(SP)+", text_of(left));
    case Op::shift_left:
    case Op::shift_right:
        for (std::int64_t count = 0; count < right.value; ++count) {
            emit(op == Op::shift_left ? "ASL" : "ASR", left);
        }
        return;
    default:
        call_arithmetic(op, left, right, is_checked);
    }
}

void Generator::compare(const Operand& left, const Operand& right) {
    if (right == Operand::constant(0)) {
        return emit("TST", left);
    }
    emit("CMP", left, right);
}

void Generator::branch(Relation relation, const Operand& left, const Operand& right, Label label) {
    compare(left, right);
    jumps_.push_back(
        {out.instruction(branch_for(relation), Assembly::name_of(label)), 2, address_, label});
    emit(branch_for(opposite(relation)), ".+6");
    emit("JMP", Assembly::name_of(label));
}

void Generator::jump(Label label) {
    jumps_.push_back({out.instruction("BR", Assembly::name_of(label)), 1, address_, label});
    emit("JMP", Assembly::name_of(label));
}

void Generator::define(Label label) {
    addresses_[label] = address_;
    RegisterGenerator::define(label);
}

void Generator::settle_jumps() {
    constexpr std::int64_t reach = 254;
    for (const Jump& each : std::exchange(jumps_, {})) {
        const bool is_near = std::abs(addresses_.at(each.label) - each.address) <= reach;
        out.choose(is_near, each.line, each.line + 1 + each.long_lines);
    }
    addresses_.clear();
}

void Generator::fail_unless(Relation relation, Register reg, std::int64_t bound, Failure failure) {
    compare(Operand::in(reg), Operand::constant(bound));
    fail_unless(branch_for(relation), failure);
}

void Generator::fail_unless(std::string_view branch, Failure failure) {
    const auto phase = out.phase(Phase::checks);
    emit(branch, ".+4");
    fail(failure);
}

/// No handler is installed, so the run ends with a fault.
void Generator::fail(Failure failure) {
    out.failure(failure);
    emit("IOT", {}, {}, message_of(failure));
}

void Generator::primitive(Primitive primitive) {
    switch (primitive) {
    case Primitive::put_character:
        emit("TSTB", "@#$XCSR");
        emit("BPL", ".-4");
        return emit("MOVB", "R0", "@#$XCSR+2");
    case Primitive::get_character:
        uses_input_ = true;
        return emit("JSR", "PC", "$GETC");
    case Primitive::heap_start:
        return emit("MOV", "#$HEAP", "R0");
    case Primitive::heap_end:
        return emit("MOV", "#$FLOOR", "R0");
    case Primitive::create:
    case Primitive::transfer:
        overwrite(register_range(0, 2));
        return emit("JSR", "PC", primitive == Primitive::create ? "$CREATE" : "$SWITCH");
    default:
        emit("HALT");
    }
}

} // namespace callsim::pascal::pdp11
