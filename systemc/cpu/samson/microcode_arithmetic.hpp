#pragma once

#include "callsim/cpu/samson/checks.hpp"
#include "callsim/cpu/samson/tables.hpp"

// Instructions that work on registers alone.
namespace callsim::samson::micro {

// clang-format off

/// One step, which leaves the bus to the fetch unit.
constexpr void in_one_step(Tables& t, Opcode opcode, const auto&... orders) {
    t.instruction(opcode, {{Cause::execute, {orders..., prefetch()}}});
}

constexpr void register_routines(Tables& t, std::size_t stack, Opcode get, Opcode put, Opcode drop, Opcode swap) {
    in_one_step(t, get, set(push(stack), named(stack)));
    in_one_step(t, put, pop_into.on(stack, operand));
    in_one_step(t, drop, pop.on(stack));
    t.instruction(swap, {
        {Cause::execute, {set(latch, numbered(stack, 0)), set(numbered(stack, 0), numbered(stack, 1)), prefetch()}},
        {Cause::execute, {set(numbered(stack, 1), latch), prefetch()}}});
}

constexpr void integer_routines(Tables& t) {
    const auto binary = [&t](Opcode opcode, const Operation& operation) {
        in_one_step(t, opcode, set(replace(z, 2), operation(z1, z0)));
    };
    register_routines(t, z, Opcode::get, Opcode::put, Opcode::drop, Opcode::swap);
    for (const Opcode opcode : {Opcode::zero, Opcode::constant_byte, Opcode::constant}) {
        in_one_step(t, opcode, set(push(z), operand));
    }
    binary(Opcode::add, checked_sum);
    binary(Opcode::subtract, checked_difference);
    binary(Opcode::multiply, checked_product);
    binary(Opcode::divide, quotient);
    binary(Opcode::modulo, modulus);
    in_one_step(t, Opcode::negate, set(replace(z, 1), checked_difference(0U, z0)));
    in_one_step(t, Opcode::absolute, set(replace(z, 1), magnitude(z0)));
    in_one_step(t, Opcode::increment, set(replace(z, 1), checked_sum(z0, operand)));
    binary(Opcode::add_wrapping, sum);
    binary(Opcode::subtract_wrapping, difference);
    binary(Opcode::multiply_wrapping, product);
    binary(Opcode::bit_and, both);
    binary(Opcode::bit_or, either);
    binary(Opcode::bit_xor, one_of);
    binary(Opcode::bit_clear, without);
    binary(Opcode::shift_left, shifted_left);
    binary(Opcode::shift_right, shifted_right);
    binary(Opcode::equal, is_equal);
    binary(Opcode::unequal, is_unequal);
    binary(Opcode::less, is_less);
    binary(Opcode::less_or_equal, is_at_most);
    binary(Opcode::greater, is_greater);
    binary(Opcode::greater_or_equal, is_at_least);
}

constexpr void real_routines(Tables& t) {
    const Value r0 = numbered(r, 0);
    const Value r1 = numbered(r, 1);
    register_routines(t, r, Opcode::real_get, Opcode::real_put, Opcode::real_drop, Opcode::real_swap);
    in_one_step(t, Opcode::real_constant, set(push(r), real_operand));
    in_one_step(t, Opcode::real_add, set(replace(r, 2), real_sum(r1, r0)));
    in_one_step(t, Opcode::real_subtract, set(replace(r, 2), real_difference(r1, r0)));
    in_one_step(t, Opcode::real_multiply, set(replace(r, 2), real_product(r1, r0)));
    in_one_step(t, Opcode::real_divide, set(replace(r, 2), real_quotient(r1, r0)));
    in_one_step(t, Opcode::real_negate, set(replace(r, 1), real_negative(r0)));
    in_one_step(t, Opcode::real_absolute, set(replace(r, 1), real_magnitude(r0)));
    in_one_step(t, Opcode::square_root, set(replace(r, 1), root(r0)));
    in_one_step(t, Opcode::real_compare, set(push(z), real_order(r1, r0)), pop_many.on(r, 2U));
    in_one_step(t, Opcode::to_real, set(push(r), floated(z0)), pop.on(z));
    in_one_step(t, Opcode::truncate, set(push(z), truncated(r0)), pop.on(r));
    in_one_step(t, Opcode::round, set(push(z), rounded(r0)), pop.on(r));
}

/// A size that is no power of two takes the multiplier.
constexpr void index_routine(Tables& t, Opcode opcode, Value index, Value size, Value shifts, const auto&... pops) {
    t.instruction(opcode, {
        {Cause::execute, {unless(shifts, go_to("multiply"))}},
        {Cause::execute, {set(replace(a, 1), indexed(a0, index, size)), pops..., prefetch(), leave}},
        {Cause::execute, {set(latch, product(index, size)), prefetch()}, "multiply"},
        {Cause::execute, {set(replace(a, 1), sum(a0, latch)), pops..., prefetch()}}});
}

constexpr void address_routines(Tables& t) {
    register_routines(t, a, Opcode::address_get, Opcode::address_put, Opcode::address_drop, Opcode::address_swap);
    for (const Opcode opcode : {Opcode::nil, Opcode::address_constant}) {
        in_one_step(t, opcode, set(push(a), operand));
    }
    for (const Opcode opcode : {Opcode::advance_byte, Opcode::advance}) {
        in_one_step(t, opcode, set(replace(a, 1), sum(a0, operand)));
    }
    for (const Opcode opcode : {Opcode::index_byte, Opcode::index}) {
        index_routine(t, opcode, z0, operand, operand_shifts, pop.on(z));
    }
    for (const Opcode opcode : {Opcode::index_register_byte, Opcode::index_register}) {
        index_routine(t, opcode, named(z), operand2, operand2_shifts);
    }
    in_one_step(t, Opcode::address_compare, set(push(z), order_of(a1, a0)), pop_many.on(a, 2U));
    in_one_step(t, Opcode::to_address, set(push(a), z0), pop.on(z));
    in_one_step(t, Opcode::from_address, set(push(z), a0), pop.on(a));
}

constexpr void check_routines(Tables& t) {
    for (const Opcode opcode : {Opcode::check_bytes, Opcode::check}) {
        t.instruction(opcode, {
            {Cause::execute, {set(latch, z0), set(flag, is_less(latch, operand)), prefetch()}},
            {Cause::execute, {unless(flag, set(flag, is_greater(latch, operand2))),
                              when(flag, fault_range(latch, operand, operand2)), prefetch()}}});
    }
    t.instruction(Opcode::check_bounds, {
        {Cause::execute, {set(right, z0), set(left, z1), pop_many.on(z, 2U), prefetch()}},
        {Cause::execute, {set(latch, z0), set(flag, is_less(latch, left)), prefetch()}},
        {Cause::execute, {unless(flag, set(flag, is_greater(latch, right))),
                          when(flag, fault_range(latch, left, right)), prefetch()}}});
    in_one_step(t, Opcode::check_nil, set(flag, is_equal(a0, 0U)), when(flag, fault_nil()));
    in_one_step(t, Opcode::expect, set(latch, z0), set(flag, is_equal(latch, operand)),
                unless(flag, fault_expected(operand, latch)), pop.on(z));
}

// clang-format on

constexpr void arithmetic_routines(Tables& t) {
    t.family = Family::arithmetic;
    integer_routines(t);
    real_routines(t);
    address_routines(t);
    check_routines(t);
}

} // namespace callsim::samson::micro
