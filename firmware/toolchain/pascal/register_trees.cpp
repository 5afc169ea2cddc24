// Trees and addresses. A register that holds a part of a tree is taken until that part is consumed.

#include "callsim/toolchain/pascal/register_generator.hpp"
#include "callsim/toolchain/pascal/register_use.hpp"

#include <bit>
#include <utility>

namespace callsim::pascal {
namespace {

bool is_check(const Expr& expr) {
    return expr.op == Op::check || expr.op == Op::check_nonzero;
}

bool has_any_order(Op op) {
    return op == Op::add || (op >= Op::bit_and && op <= Op::bit_xor);
}

/// A term of an address, as an index register would give it.
struct Scaled {
    const Expr* index;
    std::int64_t scale;
};

Scaled as_index(const Expr& term, std::int64_t largest_scale) {
    if (term.op == Op::shift_left &&
        std::cmp_less(term.right->value, std::bit_width(std::uint64_t(largest_scale)))) {
        return {term.left, std::int64_t{1} << term.right->value};
    }
    return {&term, 1};
}

} // namespace

void RegisterGenerator::evaluate(const Expr& expr, Register reg) {
    registers_->taken = register_range(0, reg);
    compute(expr, reg);
}

Operand RegisterGenerator::operand(const Expr& expr, Register reg) {
    registers_->taken = register_range(0, reg);
    return fetch(expr);
}

Register RegisterGenerator::home_of(const Expr& expr) const {
    return expr.variable() != nullptr ? registers_->home(expr.variable()) : no_register;
}

RegisterSet RegisterGenerator::homes_in(const Expr& expr) const {
    RegisterSet homes = 0;
    for_each_node(&expr, [&](const Expr& node) { homes |= only(home_of(node)); });
    return homes;
}

void RegisterGenerator::claim(Register reg) {
    registers_->overwrite(only(reg));
    registers_->taken |= only(reg);
}

void RegisterGenerator::consume(const Operand& operand) {
    registers_->read(operand.held);
    registers_->taken &= ~((only(operand.reg) | only(operand.index)) & ~operand.held);
}

void RegisterGenerator::copy(Register reg, const Operand& source) {
    const bool is_there = source.is_register() && source.reg == reg;
    if (!is_there) {
        const bool is_link =
            source.is_memory() && source.variable != nullptr && source.variable->is_link;
        const auto phase = out.phase(
            is_link && out.current_phase() == Phase::none ? Phase::outer : out.current_phase());
        load(reg, source);
    }
    consume(source);
    is_there ? void(registers_->taken |= only(reg)) : claim(reg);
}

Operand RegisterGenerator::in_register(const Operand& operand, RegisterSet allowed) {
    if (operand.is_register() && (allowed & only(operand.reg)) != 0) {
        return operand;
    }
    consume(operand);
    const Register reg = registers_->choose(allowed);
    copy(reg, operand);
    return Operand::in(reg);
}

/// Leaves a constant, a variable or a word of memory where it is.
Operand RegisterGenerator::fetch(const Expr& expr) {
    if (expr.is_constant()) {
        return Operand::constant(expr.value);
    }
    if (expr.op == Op::load && !expr.place.is_byte && home_of(expr) == no_register) {
        return locate(expr.place);
    }
    if (expr.op == Op::frame && expr.procedure == running_) {
        return {Operand::Kind::frame_pointer};
    }
    return fetch_in_register(expr);
}

/// The register may be a variable's, so it must not be changed.
Operand RegisterGenerator::fetch_in_register(const Expr& expr, RegisterSet allowed) {
    if (const Register home = home_of(expr); (allowed & only(home)) != 0) {
        return {.kind = Operand::Kind::in_register,
                .reg = home,
                .variable = expr.variable(),
                .held = only(home)};
    }
    if (is_check(expr)) {
        const Operand value = fetch_in_register(*expr.left, allowed);
        generate_check(expr, value.reg);
        return value;
    }
    const Register reg =
        expr.has_call && (allowed & only(0)) != 0 ? 0 : registers_->choose(allowed);
    compute(expr, reg);
    return Operand::in(reg);
}

Operand RegisterGenerator::locate(const Place& place) {
    Operand memory{Operand::Kind::memory, no_register, place.offset, place.variable, place.is_byte};
    if (place.base != nullptr && !locate_indexed(place, memory)) {
        const Operand base = fetch_in_register(*place.base, target.rules.addressing);
        memory.reg = base.reg;
        memory.held = base.held;
    }
    return memory;
}

/// Lets the instruction do the address's last addition and shift, where that saves work.
bool RegisterGenerator::locate_indexed(const Place& place, Operand& memory) {
    const std::int64_t largest = target.rules.largest_scale;
    const auto take = [&](Register& role, const Expr& term) {
        const Operand part = fetch_in_register(term);
        role = part.reg;
        memory.held |= part.held;
    };
    const auto take_index = [&](const Scaled& term) {
        take(memory.index, *term.index);
        memory.scale = term.scale;
        return true;
    };
    const Expr& sum = *place.base;
    if (place.variable != nullptr && !place.is_in_base_frame) {
        const Scaled term = as_index(sum, largest);
        return term.scale > 1 && take_index(term);
    }
    if (largest == 0 || sum.op != Op::add || sum.is_checked || sum.right->is_constant()) {
        return false;
    }
    const Scaled left = as_index(*sum.left, largest);
    const Scaled right = as_index(*sum.right, largest);
    if (sum.right->op == Op::frame && sum.right->procedure == running_) {
        return place.variable != nullptr && take_index(left);
    }
    const bool is_right_base = left.scale > 1 && right.scale == 1;
    const Expr& first = is_right_base ? *left.index : *sum.left;
    const int computed =
        (home_of(first) == no_register ? 1 : 0) + (home_of(*right.index) == no_register ? 1 : 0);
    if (computed == 2 && (left.scale + right.scale == 2 || std::popcount(registers_->idle()) < 2)) {
        return false;
    }
    if (is_right_base) {
        take_index(left);
        take(memory.reg, *sum.right);
        return true;
    }
    take(memory.reg, first);
    return take_index(right);
}

/// Computes into a register that may hold a variable which the tree still needs.
void RegisterGenerator::assign(Register reg, const Expr& expr) {
    bool is_needed = false;
    for (const Expr* node = &expr; node->left != nullptr && registers_->holds_variable(reg);
         node = node->left) {
        is_needed =
            is_needed || (node->right != nullptr && (homes_in(*node->right) & only(reg)) != 0);
    }
    if (!is_needed) {
        return compute(expr, reg);
    }
    if (has_any_order(expr.op) && home_of(*expr.right) == reg) {
        const Operand other = fetch(*expr.left);
        operate(expr.op, Operand::in(reg), other, expr.is_checked);
        consume(other);
        registers_->read(only(reg));
        return claim(reg);
    }
    const Register spare = registers_->choose(~only(reg));
    compute(expr, spare);
    copy(reg, Operand::in(spare));
}

void RegisterGenerator::compute(const Expr& expr, Register reg) {
    switch (expr.op) {
    case Op::constant:
        return copy(reg, fetch(expr));
    case Op::load:
        return copy(reg, expr.place.is_byte ? locate(expr.place) : fetch(expr));
    case Op::address: {
        const Operand memory = locate(expr.place);
        load_address(reg, memory);
        consume(memory);
        return claim(reg);
    }
    case Op::procedure:
        load_procedure(reg, *expr.procedure);
        return claim(reg);
    case Op::frame:
        if (expr.procedure != running_) {
            const auto phase = out.phase(Phase::outer);
            load_outer_frame(reg, *expr.procedure);
            return claim(reg);
        }
        return copy(reg, fetch(expr));
    case Op::call:
        generate_call(*expr.call);
        return copy(reg, Operand::in(0));
    case Op::check:
    case Op::check_nonzero:
        compute(*expr.left, reg);
        return generate_check(expr, reg);
    default:
        if (!add_by_address(expr, reg)) {
            compute(*expr.left, reg);
            const Operand right = fetch(*expr.right);
            operate(expr.op, Operand::in(reg), right, expr.is_checked);
            consume(right);
            claim(reg);
        }
    }
}

/// An address's adder leaves its operands as they are, which saves copying a variable first.
bool RegisterGenerator::add_by_address(const Expr& sum, Register reg) {
    constexpr std::int64_t largest_offset = 1 << 30;
    if (!target.rules.adds_by_address || sum.is_checked ||
        (sum.op != Op::add && sum.op != Op::subtract)) {
        return false;
    }
    const Scaled left = as_index(*sum.left, target.rules.largest_scale);
    const Register from = home_of(*left.index);
    const Register other = home_of(*sum.right);
    Operand memory{.kind = Operand::Kind::memory, .held = only(from) | only(other)};
    const std::int64_t offset = sum.right->value;
    if (from != no_register && from != reg && left.scale == 1 && sum.right->is_constant() &&
        offset > -largest_offset && offset < largest_offset) {
        memory.reg = from;
        memory.value = sum.op == Op::add ? offset : -offset;
    } else if (from != no_register && other != no_register && left.scale > 1 && sum.op == Op::add) {
        memory.reg = other;
        memory.index = from;
        memory.scale = left.scale;
    } else {
        return false;
    }
    load_address(reg, memory);
    consume(memory);
    claim(reg);
    return true;
}

void RegisterGenerator::generate_check(const Expr& check, Register reg) {
    const auto phase = out.phase(Phase::checks);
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

} // namespace callsim::pascal
