// The choice of instructions, whatever the convention.

#include "callsim/toolchain/pascal/s360/generator.hpp"

#include <fmt/format.h>

#include <array>

namespace callsim::pascal::s360 {
namespace {

std::string_view branch_for(Relation relation) {
    constexpr std::array branches = {"BE", "BNE", "BL", "BNL", "BH", "BNH"};
    return branches.at(static_cast<std::size_t>(relation));
}

std::string_view variable_name(const Operand& operand) {
    return operand.variable != nullptr ? operand.variable->name : std::string_view{};
}

} // namespace

void Generator::emit(std::string_view mnemonic, int first, std::string_view rest,
                     std::string_view remark) {
    pages_.emit(mnemonic, fmt::format("{},{}", first, rest), remark);
}

std::pair<std::string, std::string> Generator::second_operand(const Operand& operand) {
    switch (operand.kind) {
    case Operand::Kind::constant:
        return {"", fmt::format("=F'{}'", operand.value)};
    case Operand::Kind::in_register:
        return {"R", std::to_string(number_of(operand.reg))};
    case Operand::Kind::frame_pointer:
        return {target.has_display ? "" : "R", target.has_display ? "SP" : "13"};
    default:
        return {"", locate(operand)};
    }
}

void Generator::apply(const std::string& mnemonic, int reg, const Operand& operand) {
    const auto [ending, second] = second_operand(operand);
    emit(mnemonic + ending, reg, second, variable_name(operand));
}

void Generator::move(int reg, const Operand& source) {
    if (source.is_constant() && source.value >= 0 && source.value < base_reach) {
        return emit("LA", reg, std::to_string(source.value));
    }
    apply("L", reg, source);
}

void Generator::load(Register reg, const Operand& source) {
    pages_.make_room();
    if (!source.is_byte) {
        return move(number_of(reg), source);
    }
    apply("IC", number_of(reg), source);
    apply("N", number_of(reg), Operand::constant(0xFF));
}

void Generator::load_address(Register reg, const Operand& memory) {
    pages_.make_room();
    apply("LA", number_of(reg), memory);
}

void Generator::load_procedure(Register reg, const Procedure& procedure) {
    pages_.make_room();
    emit("L", number_of(reg), fmt::format("=A({})", Assembly::name_of(procedure)));
}

void Generator::store(const Operand& memory, const Operand& source) {
    pages_.make_room();
    apply(memory.is_byte ? "STC" : "ST", number_of(source.reg), memory);
}

/// The operand comes first, since CHECKBP changes the pair r0 and r1.
void Generator::multiply_or_divide(Op op, int reg, const Operand& right, bool is_checked) {
    const auto [ending, second] = second_operand(right);
    if (op == Op::multiply) {
        emit("LR", 1, std::to_string(reg));
        emit("M" + ending, 0, second, variable_name(right));
        emit("LR", reg, "1");
        if (is_checked) {
            const auto phase = out.phase(Phase::checks);
            emit("SLDA", 0, "32");
            fail_unless("BNO", Failure::overflow);
        }
        return;
    }
    emit("LR", 0, std::to_string(reg));
    emit("SRDA", 0, "32");
    if (is_checked) {
        out.failure(Failure::overflow);
    }
    emit("D" + ending, 0, second, variable_name(right));
    emit("LR", reg, op == Op::divide ? "1" : "0");
}

void Generator::operate(Op op, const Operand& left, const Operand& right, bool is_checked) {
    pages_.make_room();
    const int reg = number_of(left.reg);
    if (op == Op::subtract && !is_checked && right == Operand::constant(1)) {
        return emit("BCTR", reg, "0");
    }
    switch (op) {
    case Op::add:
    case Op::subtract:
        apply(op == Op::add ? "A" : "S", reg, right);
        return is_checked ? fail_unless("BNO", Failure::overflow) : void();
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor:
        return apply(op == Op::bit_and ? "N" : op == Op::bit_or ? "O" : "X", reg, right);
    case Op::shift_left:
    case Op::shift_right:
        return emit(op == Op::shift_left ? "SLL" : "SRL", reg, std::to_string(right.value));
    default:
        multiply_or_divide(op, reg, right, is_checked);
    }
}

void Generator::compare(int reg, const Operand& right) {
    pages_.make_room();
    right == Operand::constant(0) ? emit("LTR", reg, std::to_string(reg)) : apply("C", reg, right);
}

void Generator::branch(Relation relation, const Operand& left, const Operand& right, Label label) {
    compare(number_of(left.reg), right);
    reach(label);
    pages_.jump(branch_for(relation), branch_for(opposite(relation)), label);
}

void Generator::jump(Label label) {
    pages_.make_room();
    reach(label);
    pages_.jump("B", {}, label);
    last_bases_ = std::exchange(bases_, std::nullopt).value_or(Bases{});
}

void Generator::fail_unless(Relation relation, Register reg, std::int64_t bound, Failure failure) {
    compare(number_of(reg), Operand::constant(bound));
    fail_unless(branch_for(relation), failure);
}

void Generator::fail_unless(std::string_view branch, Failure failure) {
    const auto phase = out.phase(Phase::checks);
    pages_.emit(branch, "*+8");
    fail(failure);
}

/// No handler is installed, so the run ends with a fault. Four bytes keep the code's alignment.
void Generator::fail(Failure failure) {
    out.failure(failure);
    pages_.emit("DC", "2H'0'", message_of(failure));
}

void Generator::primitive(Primitive primitive) {
    pages_.make_room();
    switch (primitive) {
    case Primitive::put_character:
        emit("LR", 1, "15");
        return pages_.emit("SVC", "250");
    case Primitive::get_character:
        pages_.emit("SVC", "251");
        return emit("LR", 15, "1");
    case Primitive::heap_start:
        return emit("L", 15, "=A(STACKEND)");
    case Primitive::heap_end:
        return move(15, Operand::constant(end_));
    case Primitive::create:
    case Primitive::transfer:
        bases_ = Bases{};
        overwrite(~callee_saved);
        return emit("BAL", 14, primitive == Primitive::create ? "CREATE" : "SWITCH");
    default:
        pages_.emit("B", "FINISH");
    }
}

} // namespace callsim::pascal::s360
