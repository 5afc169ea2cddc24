// The choice of instructions, whatever the convention.

#include "callsim/toolchain/pascal/x86/generator.hpp"

#include <fmt/format.h>

namespace callsim::pascal::x86 {
namespace {

std::string_view jump_for(Relation relation) {
    constexpr std::array jumps = {"je", "jne", "jl", "jge", "jg", "jle"};
    return jumps.at(static_cast<std::size_t>(relation));
}

} // namespace

void Generator::emit(std::string_view mnemonic, std::string_view first, std::string_view second,
                     std::string_view remark) {
    jumps_.count(mnemonic, first, second);
    out.instruction(mnemonic,
                    second.empty() ? std::string{first} : fmt::format("{}, {}", first, second),
                    remark);
}

void Generator::emit(std::string_view mnemonic, const Operand& destination, const Operand& source) {
    const std::string second = text_of(source);
    const std::string_view remark = remark_for(destination);
    emit(mnemonic, text_of(destination), second, remark.empty() ? remark_for(source) : remark);
}

/// The 8086 cannot address through AX or CX.
std::string Generator::address_of(const Operand& memory) {
    const Variable* variable = memory.variable;
    const bool is_global = variable != nullptr && variable->is_global;
    std::string base{memory.reg != no_register ? r_.trees[memory.reg] : is_global ? "" : r_.bp};
    if (base == "ax" || base == "cx") {
        emit("mov", r_.spare, std::exchange(base, r_.spare));
    }
    if (is_global) {
        base = Assembly::name_of(*variable) + (base.empty() ? "" : "+") + base;
    }
    const std::int64_t offset = memory.value + (variable != nullptr ? variable->offset : 0);
    return offset == 0 ? fmt::format("[{}]", base) : fmt::format("[{}{:+}]", base, offset);
}

std::string Generator::text_of(const Operand& operand) {
    switch (operand.kind) {
    case Operand::Kind::constant:
        if (operand.value == static_cast<std::int32_t>(operand.value)) {
            return std::to_string(operand.value);
        }
        move(r_.spare, operand);
        return std::string{r_.spare};
    case Operand::Kind::in_register:
        return std::string{r_.trees[operand.reg]};
    case Operand::Kind::frame_pointer:
        return std::string{r_.bp};
    default:
        if (const auto home = homes_.find(operand.variable); home != homes_.end()) {
            return std::string{home->second};
        }
        return fmt::format("{} {}", operand.is_byte ? "byte" : r_.size, address_of(operand));
    }
}

bool Generator::accepts(const Operand& memory, const Operand& other) const {
    return !other.is_memory() || homes_.contains(memory.variable) ||
           homes_.contains(other.variable);
}

void Generator::move(std::string_view destination, const Operand& source) {
    emit("mov", destination, source.is_constant() ? std::to_string(source.value) : text_of(source),
         remark_for(source));
}

void Generator::push(const Operand& value) {
    if (is_8086() && value.is_constant()) {
        move(r_.ax, value);
        return emit("push", r_.ax);
    }
    emit("push", text_of(value), {}, remark_for(value));
}

void Generator::load(Register reg, const Operand& source) {
    if (!source.is_byte) {
        return move(r_.trees[reg], source);
    }
    if (!is_8086()) {
        return emit("movzx", Operand::in(reg), source);
    }
    move(reg == 0 ? "al" : "dl", source);
    emit("mov", reg == 0 ? "ah" : "dh", "0");
    if (reg != 0) {
        emit("mov", r_.trees[reg], r_.dx);
    }
}

void Generator::load_address(Register reg, const Operand& memory) {
    emit("lea", r_.trees[reg], address_of(memory), remark_for(memory));
}

void Generator::load_procedure(Register reg, const Procedure& procedure) {
    emit("mov", r_.trees[reg], Assembly::name_of(procedure));
}

void Generator::store(const Operand& memory, const Operand& source) {
    memory.is_byte ? emit("mov", text_of(memory), "al", remark_for(memory))
                   : emit("mov", memory, source);
}

void Generator::multiply_8086(const Operand& left, const Operand& right) {
    if (right.is_constant()) {
        move(r_.spare, right);
    }
    const std::string factor = right.is_constant() ? std::string{r_.spare} : text_of(right);
    const auto exchange = [&] { left.reg != 0 ? emit("xchg", r_.ax, text_of(left)) : void(); };
    exchange();
    emit("imul", factor, {}, remark_for(right));
    exchange();
}

/// IDIV takes AX and DX. On x86-32 DX holds trees and no register is spare, so the stack serves.
void Generator::divide(Op op, const Operand& left, const Operand& right, bool is_checked) {
    const bool is_crowded = word_ == 4 && left.reg != 0;
    std::string divisor;
    if (is_crowded) {
        emit("push", r_.ax);
        push(right);
        divisor = "dword [esp]";
    } else if (right.is_constant()) {
        move(divisor = r_.spare, right);
    } else {
        divisor = text_of(right);
    }
    if (left.reg != 0) {
        emit(is_crowded ? "mov" : "xchg", r_.ax, text_of(left));
    }
    emit(is_8086() ? "cwd" : word_ == 4 ? "cdq" : "cqo");
    if (is_checked) {
        out.failure(Failure::overflow);
    }
    emit("idiv", divisor, {}, remark_for(right));
    if (op == Op::remainder) {
        emit("mov", r_.ax, r_.dx);
    }
    if (left.reg != 0) {
        emit(is_crowded ? "mov" : "xchg", text_of(left), r_.ax);
    }
    if (is_crowded) {
        emit("pop", r_.ax);
        emit("pop", r_.ax);
    }
}

void Generator::operate(Op op, const Operand& left, const Operand& right, bool is_checked) {
    switch (op) {
    case Op::add:
    case Op::subtract:
        right == Operand::constant(1)
            ? emit(op == Op::add ? "inc" : "dec", text_of(left), {}, remark_for(left))
            : emit(op == Op::add ? "add" : "sub", left, right);
        break;
    case Op::multiply:
        is_8086() ? multiply_8086(left, right) : emit("imul", left, right);
        break;
    case Op::divide:
    case Op::remainder:
        return divide(op, left, right, is_checked);
    case Op::shift_left:
    case Op::shift_right:
        for (std::int64_t count = is_8086() ? right.value : 1; count > 0; --count) {
            emit(op == Op::shift_left ? "shl" : "shr", left,
                 is_8086() ? Operand::constant(1) : right);
        }
        return;
    default:
        return emit(op == Op::bit_and ? "and" : op == Op::bit_or ? "or" : "xor", left, right);
    }
    if (is_checked) {
        fail_if("jo", Failure::overflow);
    }
}

void Generator::compare(const Operand& left, const Operand& right) {
    const bool tests = right == Operand::constant(0) && !left.is_memory();
    emit(tests ? "test" : "cmp", left, tests ? left : right);
}

void Generator::branch(Relation relation, const Operand& left, const Operand& right, Label label) {
    compare(left, right);
    jumps_.jump(jump_for(relation), label);
}

void Generator::fail_unless(Relation relation, Register reg, std::int64_t bound, Failure failure) {
    compare(Operand::in(reg), Operand::constant(bound));
    fail_if(jump_for(opposite(relation)), failure);
}

void Generator::fail_if(std::string_view jump, Failure failure) {
    const Position at = out.position();
    if (stubs_.empty() || stubs_.back().failure != failure || stubs_.back().at.line != at.line) {
        stubs_.push_back({program.labels++, failure, at});
    }
    jumps_.jump(jump, stubs_.back().label);
}

void Generator::write_stubs() {
    const auto phase = out.phase(Phase::none);
    for (const Stub& stub : std::exchange(stubs_, {})) {
        out.source(stub.at);
        define(stub.label);
        fail(stub.failure);
    }
}

/// No handler is installed, so the run ends with a fault.
void Generator::fail(Failure failure) {
    out.failure(failure);
    emit("int3", {}, {}, message_of(failure));
}

void Generator::primitive(Primitive primitive) {
    switch (primitive) {
    case Primitive::put_character:
        return emit("call", "put_character");
    case Primitive::get_character:
        return emit("call", "get_character");
    case Primitive::heap_start:
        return emit("mov", r_.ax, "heap");
    case Primitive::heap_end:
        return emit("mov", r_.ax, is_8086() ? "[heap_end]" : "heap_end");
    case Primitive::create:
    case Primitive::transfer:
        return emit("call", primitive == Primitive::create ? "create" : "switch");
    default:
        emit("jmp", "finish");
    }
}

} // namespace callsim::pascal::x86
