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
    const std::string_view remark = remark_for(destination);
    emit(mnemonic, text_of(destination), text_of(source),
         remark.empty() ? remark_for(source) : remark);
}

/// Only a move to a register takes a constant of 64 bits.
void Generator::emit_with_immediate(std::string_view mnemonic, const Operand& destination,
                                    const Operand& source) {
    if (!source.is_constant() || source.value == static_cast<std::int32_t>(source.value)) {
        return emit(mnemonic, destination, source);
    }
    const Operand loaded = in_register(source);
    emit(mnemonic, destination, loaded);
    consume(loaded);
}

std::string Generator::address_of(const Operand& memory) const {
    const Variable* variable = memory.variable;
    const bool is_global = variable != nullptr && variable->is_global;
    std::int64_t offset = memory.value + (variable != nullptr ? variable->offset : 0);
    std::string text = is_global ? Assembly::name_of(*variable) : "";
    const auto add = [&text](std::string_view term) {
        text.append(text.empty() ? "" : "+").append(term);
    };
    if (memory.reg != no_register) {
        add(name_of(memory.reg));
    } else if (!is_global) {
        add(is_pointer_set_ ? r_.bp : r_.sp);
        offset += is_pointer_set_ ? 0 : depth_ - word_;
    }
    if (memory.index != no_register) {
        add(fmt::format("{}*{}", name_of(memory.index), memory.scale));
    }
    return offset == 0 ? fmt::format("[{}]", text) : fmt::format("[{}{:+}]", text, offset);
}

std::string Generator::text_of(const Operand& operand) const {
    switch (operand.kind) {
    case Operand::Kind::constant:
        return std::to_string(operand.value);
    case Operand::Kind::in_register:
        return std::string{name_of(operand.reg)};
    case Operand::Kind::frame_pointer:
        return std::string{r_.bp};
    default:
        return fmt::format("{} {}", operand.is_byte ? "byte" : r_.size, address_of(operand));
    }
}

bool Generator::accepts(const Operand& /*memory*/, const Operand& other) const {
    return !other.is_memory();
}

void Generator::push(const Operand& value) {
    emit("push", text_of(value), {}, remark_for(value));
    depth_ += word_;
}

void Generator::load(Register reg, const Operand& source) {
    if (!source.is_byte || !is_8086()) {
        return emit(source.is_byte ? "movzx" : "mov", Operand::in(reg), source);
    }
    if ((r_.rules.bytes & only(reg)) != 0) {
        emit("mov", r_.low_bytes[reg], text_of(source), remark_for(source));
        return emit("mov", std::string{name_of(reg)[0], 'h'}, "0");
    }
    emit("mov", name_of(reg), address_of(source), remark_for(source));
    emit("and", name_of(reg), "255");
}

void Generator::load_address(Register reg, const Operand& memory) {
    const bool is_known =
        memory.reg == no_register && memory.index == no_register && memory.variable->is_global;
    const std::string address = address_of(memory);
    emit(is_known ? "mov" : "lea", name_of(reg),
         is_known ? address.substr(1, address.size() - 2) : address, remark_for(memory));
}

void Generator::load_procedure(Register reg, const Procedure& procedure) {
    emit("mov", name_of(reg), Assembly::name_of(procedure));
}

void Generator::store(const Operand& memory, const Operand& source) {
    memory.is_byte ? emit("mov", text_of(memory), r_.low_bytes[source.reg], remark_for(memory))
                   : emit_with_immediate("mov", memory, source);
}

/// IDIV, and the 8086's IMUL, work on AX and DX.
void Generator::operate_on_accumulator(Op op, const Operand& left, const Operand& right,
                                       bool is_checked) {
    const RegisterSet pair = only(0) | only(r_.dx);
    const Operand second = right.is_memory() ? right : in_register(right, ~pair);
    overwrite(pair & ~only(left.reg));
    if (left.reg != 0) {
        load(0, left);
    }
    if (op != Op::multiply) {
        emit(is_8086() ? "cwd" : word_ == 4 ? "cdq" : "cqo");
    }
    if (op != Op::multiply && is_checked) {
        out.failure(Failure::overflow);
    }
    emit(op == Op::multiply ? "imul" : "idiv", text_of(second), {}, remark_for(right));
    consume(second);
    if (const Register result = op == Op::remainder ? r_.dx : 0; result != left.reg) {
        load(left.reg, Operand::in(result));
    }
}

void Generator::operate(Op op, const Operand& left, const Operand& right, bool is_checked) {
    switch (op) {
    case Op::add:
    case Op::subtract:
        right == Operand::constant(1)
            ? emit(op == Op::add ? "inc" : "dec", text_of(left), {}, remark_for(left))
            : emit_with_immediate(op == Op::add ? "add" : "sub", left, right);
        break;
    case Op::multiply:
        is_8086() ? operate_on_accumulator(op, left, right, is_checked)
                  : emit_with_immediate("imul", left, right);
        break;
    case Op::divide:
    case Op::remainder:
        return operate_on_accumulator(op, left, right, is_checked);
    case Op::shift_left:
    case Op::shift_right:
        if (op == Op::shift_left && right.value == 1 && !is_8086()) {
            return emit("add", left, left);
        }
        for (std::int64_t count = is_8086() ? right.value : 1; count > 0; --count) {
            emit(op == Op::shift_left ? "shl" : "shr", left,
                 is_8086() ? Operand::constant(1) : right);
        }
        return;
    default:
        return emit_with_immediate(op == Op::bit_and  ? "and"
                                   : op == Op::bit_or ? "or"
                                                      : "xor",
                                   left, right);
    }
    if (is_checked) {
        fail_if("jo", Failure::overflow);
    }
}

void Generator::compare(const Operand& left, const Operand& right) {
    const bool tests = right == Operand::constant(0) && !left.is_memory();
    emit_with_immediate(tests ? "test" : "cmp", left, tests ? left : right);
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
    const auto phase = out.phase(Phase::checks);
    const Position at = out.position();
    if (stubs_.empty() || stubs_.back().failure != failure || stubs_.back().at.line != at.line) {
        stubs_.push_back({program.labels++, failure, at});
    }
    jumps_.jump(jump, stubs_.back().label);
}

void Generator::write_stubs() {
    const auto phase = out.phase(Phase::checks);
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
    const auto call_routine = [this](std::string_view name) {
        emit("call", name);
        overwrite(~r_.rules.callee_saved);
    };
    switch (primitive) {
    case Primitive::put_character:
        return call_routine("put_character");
    case Primitive::get_character:
        return call_routine("get_character");
    case Primitive::heap_start:
        return emit("mov", r_.ax, "heap");
    case Primitive::heap_end:
        return emit("mov", r_.ax, is_8086() ? "[heap_end]" : "heap_end");
    case Primitive::create:
    case Primitive::transfer:
        return call_routine(primitive == Primitive::create ? "create" : "switch");
    default:
        primitive >= Primitive::real_add ? compute_real(primitive) : emit("jmp", "finish");
    }
}

/// The x87 tells of an exception at the instruction after the one that raised it.
void Generator::compute_real(Primitive primitive) {
    const auto real_at = [this](Register reg) { return fmt::format("qword [{}]", name_of(reg)); };
    const std::string top = fmt::format("{} [{}]", r_.size, r_.sp);
    const auto phase = out.phase(Phase::none);
    if (primitive == Primitive::real_from_integer) {
        emit("push", r_.ax);
        emit("fild", top);
        emit("pop", r_.ax);
        return emit("fstp", real_at(1));
    }
    emit("fld", real_at(0));
    switch (primitive) {
    case Primitive::real_root:
        emit("fsqrt");
        out.failure(Failure::domain);
        [[fallthrough]];
    case Primitive::real_copy:
        return emit("fstp", real_at(1));
    case Primitive::real_compare:
        emit("fcomp", real_at(1));
        emit("fnstsw", "ax");
        emit("sahf");
        emit("seta", "al");
        emit("movzx", "eax", "al");
        return emit("sbb", r_.ax, "0");
    case Primitive::real_truncate:
        emit("fldcw", "[to_zero]");
        emit("push", r_.ax);
        emit("fistp", top);
        out.failure(Failure::overflow);
        emit("fldcw", "[to_nearest]");
        return emit("pop", r_.ax);
    default:
        constexpr std::array operations = {"fadd", "fsub", "fmul", "fdiv"};
        emit(operations.at(static_cast<int>(primitive) - static_cast<int>(Primitive::real_add)),
             real_at(1));
        out.failure(Failure::division);
        emit("fstp", real_at(2));
        out.failure(Failure::real_overflow);
        emit("fwait");
    }
}

} // namespace callsim::pascal::x86
