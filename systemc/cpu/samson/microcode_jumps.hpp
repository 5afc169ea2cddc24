#pragma once

#include "callsim/cpu/samson/checks.hpp"
#include "callsim/cpu/samson/tables.hpp"

// Jumps and loops within a procedure, and the ends of a run.
namespace callsim::samson::micro {

// clang-format off

constexpr void branch_routine(Tables& t, Opcode opcode, const Order& test, const Order& pops) {
    t.instruction(opcode, {{Cause::execute, {set(flag, test), pops, when(flag, set(pc, operand)), unless(flag, prefetch())}}});
}

/// A loop keeps its counter in register 1 and its limit in register 0. It tests before it counts,
/// so a loop up to the greatest integer does not overflow.
constexpr void loop_routines(Tables& t, Opcode enter, Opcode end, const Operation& is_past, const Operation& is_short, Word stride) {
    branch_routine(t, enter, is_past(z1, z0), when(flag, pop_many.on(z, 2U)));
    t.instruction(end, {
        {Cause::execute, {set(latch, z1), set(flag, is_short(latch, z0)),
                          unless(flag, pop_many.on(z, 2U)), unless(flag, prefetch()), unless(flag, leave)}},
        {Cause::execute, {set(z1, sum(latch, stride)), set(pc, operand)}}});
}

constexpr void jump_routines(Tables& t) {
    const auto compare = [&t](Opcode opcode, const Operation& test) {
        branch_routine(t, opcode, test(z1, z0), pop_many.on(z, 2U));
    };
    t.family = Family::jumps;
    t.instruction(Opcode::jump, {{Cause::execute, {set(pc, operand)}}});
    branch_routine(t, Opcode::jump_zero, is_equal(z0, 0U), pop.on(z));
    branch_routine(t, Opcode::jump_nonzero, is_unequal(z0, 0U), pop.on(z));
    compare(Opcode::jump_equal, is_equal);
    compare(Opcode::jump_unequal, is_unequal);
    compare(Opcode::jump_less, is_less);
    compare(Opcode::jump_less_or_equal, is_at_most);
    compare(Opcode::jump_greater, is_greater);
    compare(Opcode::jump_greater_or_equal, is_at_least);
    t.instruction(Opcode::select, {{Cause::execute, {set(pc, case_entry(z0, operand)), pop.on(z)}}});
    loop_routines(t, Opcode::loop, Opcode::next, is_greater, is_less, 1);
    loop_routines(t, Opcode::loop_down, Opcode::next_down, is_less, is_greater, static_cast<Word>(-1));

    t.instruction(Opcode::branch_and_link, {{Cause::call, {set(push(a), pc), set(pc, operand)}}});
    t.instruction(Opcode::back, {{Cause::ret, {set(pc, a0), pop.on(a)}}});

    t.instruction(Opcode::halt, {{Cause::execute, {halt()}}});
    t.instruction(Opcode::exit, {{Cause::execute, {exit_with(z0), pop.on(z)}}});
    t.instruction(Opcode::fail, {{Cause::execute, {set(latch, a0), fault_text(latch)}}});
    t.instruction(Opcode::illegal, {{Cause::execute, {fault_opcode()}}});
}

// clang-format on

} // namespace callsim::samson::micro
