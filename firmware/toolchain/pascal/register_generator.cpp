// Procedures, statements and calls; register_trees.cpp computes the values.

#include "callsim/toolchain/pascal/register_generator.hpp"

#include "callsim/toolchain/pascal/register_use.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace callsim::pascal {
namespace {

/// Another procedure, or an index, may need the address of its frame.
bool needs_frame_pointer(const Procedure& procedure) {
    return procedure.level == 0 || procedure.shares_frame || procedure.extras != nullptr ||
           !std::ranges::all_of(procedure.locals, &Variable::is_scalar);
}

bool is_same(const Expr* a, const Expr* b);

bool is_same(const Place& a, const Place& b) {
    return a.variable == b.variable && a.offset == b.offset && a.is_byte == b.is_byte &&
           is_same(a.base, b.base);
}

bool is_same(const Expr* a, const Expr* b) {
    if (a == nullptr || b == nullptr) {
        return a == b;
    }
    return a->op == b->op && !a->has_call && a->value == b->value && a->low == b->low &&
           a->high == b->high && a->procedure == b->procedure && is_same(a->place, b->place) &&
           is_same(a->left, b->left) && is_same(a->right, b->right);
}

/// Enough of a place's operand to ask whether an instruction accepts it.
Operand sketch_of(const Place& place) {
    return {Operand::Kind::memory, no_register, place.offset, place.variable};
}

} // namespace

RegisterGenerator::RegisterGenerator(Program& whole, const Target& machine, Assembly& assembly)
    : program{whole}, target{machine}, out{assembly} {}

RegisterGenerator::~RegisterGenerator() = default;

void RegisterGenerator::generate_procedure(const Procedure& procedure,
                                           const std::function<void()>& finish) {
    if (running_ != &procedure) {
        running_ = &procedure;
        has_frame_pointer_ = always_has_frame_pointer() || needs_frame_pointer(procedure);
        const auto count = std::max<std::size_t>(target.rules.names.size(), target.registers);
        registers_ = std::make_unique<RegisterUse>(
            program, procedure, target,
            register_range(0, static_cast<Register>(count)) &
                ~only(has_frame_pointer_ ? target.rules.frame_pointer : no_register));
        lay_out_frame();
    }
    for (const std::size_t start = out.size();; out.rewind(start, procedure), lay_out_frame()) {
        out.begin_procedure(procedure);
        generate_body();
        finish();
        out.end_procedure();
        if (registers_->settle()) {
            break;
        }
    }
    if (procedure.level == 0) {
        std::erase_if(program.globals, [this](auto* global) { return !is_in_frame(*global); });
    }
}

void RegisterGenerator::generate_body() {
    const Allocation& allocation = registers_->allocation();
    for (const auto& [variable, reg] : allocation.homes()) {
        if (!variable->name.empty()) {
            out.comment(fmt::format("{} is in {}", variable->name, target.rules.names[reg]));
        }
    }
    is_frame_open_ = false;
    enter();
    for (std::size_t index = 0; index < running_->body.size(); ++index) {
        if (index == registers_->prelude()) {
            out.source(running_->at);
            is_frame_open_ = true;
            open_frame();
            receive_arguments();
        }
        const Statement& statement = running_->body[index];
        if (allocation.can_skip(index)) {
            continue;
        }
        if (statement.kind != Statement::Kind::label && statement.kind != Statement::Kind::jump) {
            out.source(statement.at);
        }
        registers_->begin_statement(index);
        generate_statement(statement);
        registers_->end_statement();
    }
}

/// The stores come first, since they free registers.
void RegisterGenerator::receive_arguments() {
    const Allocation& allocation = registers_->allocation();
    for (const bool stores : {true, false}) {
        for (const auto& [variable, reg] : allocation.arrivals()) {
            const Register home = allocation.first_home(*variable).value_or(reg);
            const auto phase = out.phase(variable->is_link ? Phase::linkage : Phase::arguments);
            const Operand cell = Operand::of(*variable);
            const Operand brought{Operand::Kind::in_register, reg, 0, variable};
            if (home != reg && (home == no_register) == stores) {
                stores ? store(cell, brought) : load(home, reg != no_register ? brought : cell);
            }
        }
    }
    // A global starts as zero, in a register too.
    for (const auto& [variable, reg] : allocation.homes()) {
        if (variable->is_global && allocation.first_home(*variable) == reg) {
            load(reg, Operand::constant(0));
        }
    }
}

bool RegisterGenerator::is_in_frame(const Variable& variable) const {
    return registers_->allocation().is_in_memory(variable);
}

std::vector<Register> RegisterGenerator::saved_registers() const {
    std::vector<Register> all;
    for (RegisterSet rest = registers_->saved(); rest != 0; rest &= rest - 1) {
        all.push_back(std::countr_zero(rest));
    }
    return all;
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
        return consume(fetch_in_register(*statement.left));
    case Statement::Kind::fail:
        return fail(statement.failure);
    case Statement::Kind::unwind:
        assign(0, *statement.left);
        return unwind(*statement.procedure, statement.label);
    default:
        if (const Expr* result = statement.left) {
            const auto phase = out.phase(result->is_plain() ? Phase::arguments : Phase::none);
            assign(0, *result);
        }
        leave();
    }
}

void RegisterGenerator::generate_store(const Statement& statement) {
    const Expr& value = *statement.left;
    const Place& place = statement.place;
    // Keeping a value that was just computed is part of the call that it is kept over.
    const Phase keeping = statement.is_saving ? Phase::saving : Phase::none;
    if (const Register home = registers_->home(place.variable); home != no_register) {
        if (value.op != Op::call && !value.is_plain()) {
            return assign(home, value);
        }
        const Operand source = value.op == Op::call ? fetch(value) : Operand{};
        const auto phase = out.phase(keeping);
        return value.op == Op::call ? copy(home, source) : assign(home, value);
    }
    if (update_in_place(place, value)) {
        return;
    }
    Operand source = place.is_byte ? fetch_in_register(value, target.rules.bytes) : fetch(value);
    if (!accepts(sketch_of(place), source)) {
        source = in_register(source);
    }
    const Operand destination = locate(place);
    const auto phase = out.phase(keeping);
    store(destination, source);
    consume(destination);
    consume(source);
}

/// x := x + y can be one instruction.
bool RegisterGenerator::update_in_place(const Place& place, const Expr& value) {
    if ((value.op != Op::add && value.op != Op::subtract) || place.is_byte ||
        value.left->op != Op::load || !value.right->is_operand() ||
        !is_same(place, value.left->place)) {
        return false;
    }
    const Operand right = fetch(*value.right);
    if (!accepts(sketch_of(place), right)) {
        return false;
    }
    const Operand left = locate(place);
    operate(value.op, left, right, value.is_checked);
    consume(left);
    consume(right);
    return true;
}

void RegisterGenerator::generate_branch(const Statement& statement) {
    Operand left = fetch(*statement.left);
    if (left.index != no_register && !statement.right->is_operand()) {
        left = in_register(left); // which frees a register for the other side
    }
    Operand right = fetch(*statement.right);
    Relation relation = statement.relation;
    if (right.is_register() && !left.is_register()) {
        std::swap(left, right);
        relation = mirrored(relation);
    }
    if (!left.is_memory() || !accepts(left, right)) {
        left = in_register(left);
    }
    branch(relation, left, right, statement.label);
    consume(left);
    consume(right);
}

void RegisterGenerator::generate_call(const Call& call) {
    registers_->taken = 0;
    if (call.primitive == Primitive::none) {
        const auto scope = out.library_call(call.callee != nullptr && call.callee->is_library());
        this->call(call);
        overwrite(~target.rules.callee_saved);
    } else {
        Register reg = 0;
        for (const Expr* argument : call.arguments) {
            assign(reg++, *argument);
        }
        const auto phase = out.phase(Phase::library);
        primitive(call.primitive);
        // The other coroutine leaves no register as it was.
        overwrite(call.primitive == Primitive::transfer ? any_register
                  : call.has_result                     ? only(0)
                                                        : 0);
    }
    registers_->taken = only(0);
}

void RegisterGenerator::pass(const Expr& argument, const std::function<void(const Operand&)>& put) {
    const RegisterSet taken = registers_->taken;
    const Operand value = [&] {
        const auto phase = out.phase(argument.is_plain() ? out.current_phase() : Phase::none);
        return fetch(argument);
    }();
    put(value);
    consume(value);
    registers_->taken = taken;
}

/// A register is filled once no other value needs the variable in it. If they all do, the conflict
/// moves one of the variables elsewhere.
void RegisterGenerator::pass_in_registers(std::vector<Passing> waiting) {
    while (!waiting.empty()) {
        auto next = std::ranges::find_if(waiting, [&](const Passing& candidate) {
            return std::ranges::none_of(waiting, [&](const Passing& other) {
                return &other != &candidate && (homes_in(*other.value) & only(candidate.reg)) != 0;
            });
        });
        next = next != waiting.end() ? next : waiting.begin();
        const auto phase = out.phase(next->value->is_plain() ? next->phase : Phase::none);
        assign(next->reg, *next->value);
        waiting.erase(next);
    }
}

void RegisterGenerator::overwrite(RegisterSet registers) {
    registers_->overwrite(registers);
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
