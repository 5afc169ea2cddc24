#include "callsim/toolchain/pascal/register_generator.hpp"

#include <algorithm>

namespace callsim::pascal {

void RegisterGenerator::generate_procedure(const Procedure& procedure,
                                           const std::function<void()>& finish) {
    running_ = &procedure;
    out.begin_procedure(procedure);
    enter();
    for (const Statement& statement : procedure.body) {
        if (statement.kind != Statement::Kind::label && statement.kind != Statement::Kind::jump) {
            out.source(statement.at);
        }
        generate_statement(statement);
    }
    finish();
    out.end_procedure();
}

void RegisterGenerator::generate_statement(const Statement& statement) {
    switch (statement.kind) {
    case Statement::Kind::label:
        return define(statement.label);
    case Statement::Kind::jump:
        return jump(statement.label);
    case Statement::Kind::branch:
        return generate_branch(statement);
    case Statement::Kind::store:
        return generate_store(statement);
    case Statement::Kind::evaluate:
        return evaluate(*statement.left, 0);
    case Statement::Kind::fail:
        return fail(statement.failure);
    case Statement::Kind::unwind:
        evaluate(*statement.left, 0);
        return unwind(*statement.procedure, statement.label);
    default:
        if (statement.left != nullptr) {
            const auto phase = out.phase(Phase::arguments);
            evaluate(*statement.left, 0);
        }
        leave();
    }
}

void RegisterGenerator::generate_store(const Statement& statement) {
    const Expr& value = *statement.left;
    const Place& place = statement.place;
    // x := x + y can be one instruction.
    if ((value.op == Op::add || value.op == Op::subtract) && place.is_fixed() && !place.is_byte &&
        value.left->is_operand() && value.right->is_operand()) {
        const Operand left = operand(*value.left, 0);
        const Operand right = operand(*value.right, 0);
        if (left == memory(place, 0) && accepts(left, right)) {
            return operate(value.op, left, right, value.is_checked);
        }
    }
    Operand source = operand(value, 0);
    const Operand destination = memory(place, 1);
    if (place.is_byte || !accepts(destination, source)) {
        source = in_register(source, 0);
    }
    const auto phase = out.phase(statement.is_saving ? Phase::saving : Phase::none);
    store(destination, source);
}

void RegisterGenerator::generate_branch(const Statement& statement) {
    Operand left = operand(*statement.left, 0);
    const Operand right = operand(*statement.right, 1);
    if (!left.is_memory() || !accepts(left, right)) {
        left = in_register(left, 0);
    }
    branch(statement.relation, left, right, statement.label);
}

Operand RegisterGenerator::in_register(const Operand& operand, Register reg) {
    if (operand != Operand::in(reg)) {
        load(reg, operand);
    }
    return Operand::in(reg);
}

Operand RegisterGenerator::memory(const Place& place, Register reg) {
    if (place.base != nullptr) {
        evaluate(*place.base, reg);
    }
    return {Operand::Kind::memory, place.base != nullptr ? reg : no_register, place.offset,
            place.variable, place.is_byte};
}

Operand RegisterGenerator::operand(const Expr& expr, Register reg) {
    if (expr.is_constant()) {
        return Operand::constant(expr.value);
    }
    if (expr.op == Op::load && !expr.place.is_byte) {
        return memory(expr.place, reg);
    }
    if (expr.op == Op::frame && expr.procedure == running_) {
        return {Operand::Kind::frame_pointer};
    }
    evaluate(expr, reg);
    return Operand::in(reg);
}

void RegisterGenerator::evaluate(const Expr& expr, Register reg) {
    switch (expr.op) {
    case Op::constant:
        return load(reg, Operand::constant(expr.value));
    case Op::load:
        return load(reg, memory(expr.place, reg));
    case Op::address:
        return load_address(reg, memory(expr.place, reg));
    case Op::procedure:
        return load_procedure(reg, *expr.procedure);
    case Op::frame:
        if (expr.procedure != running_) {
            const auto phase = out.phase(Phase::outer);
            return load_outer_frame(reg, *expr.procedure);
        }
        return load(reg, {Operand::Kind::frame_pointer});
    case Op::call:
        return generate_call(*expr.call);
    case Op::check:
    case Op::check_nonzero:
        return generate_check(expr, reg);
    default:
        evaluate(*expr.left, reg);
        operate(expr.op, Operand::in(reg), operand(*expr.right, reg + 1), expr.is_checked);
    }
}

void RegisterGenerator::generate_check(const Expr& check, Register reg) {
    evaluate(*check.left, reg);
    if (check.op == Op::check_nonzero) {
        return fail_unless(Relation::unequal, reg, 0, check.failure);
    }
    if (check.left->low < check.low) {
        fail_unless(Relation::not_less, reg, check.low, check.failure);
    }
    if (check.left->high > check.high) {
        fail_unless(Relation::not_greater, reg, check.high, check.failure);
    }
}

void RegisterGenerator::generate_call(const Call& call) {
    if (call.primitive == Primitive::none) {
        const auto scope = out.library_call(call.callee != nullptr && call.callee->is_library());
        return this->call(call);
    }
    Register reg = 0;
    for (const Expr* argument : call.arguments) {
        evaluate(*argument, reg++);
    }
    primitive(call.primitive);
}

std::int64_t place_downwards(const std::vector<Variable*>& variables, std::int64_t offset) {
    for (const bool scalars : {true, false}) {
        for (Variable* variable : variables) {
            if (variable->is_scalar == scalars) {
                variable->offset = offset -= variable->bytes;
            }
        }
    }
    return offset;
}

std::int64_t most_argument_words(const Program& program) {
    std::int64_t most = 0;
    for (const Call& call : program.call_store) {
        most = std::max(most, std::ssize(call.arguments) + std::ssize(call.extras) + 2);
    }
    return most;
}

} // namespace callsim::pascal
