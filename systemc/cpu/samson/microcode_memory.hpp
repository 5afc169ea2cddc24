#pragma once

#include "callsim/cpu/samson/frame_operations.hpp"
#include "callsim/cpu/samson/microcode_arithmetic.hpp"

// Loads, stores, blocks and the console.
namespace callsim::samson::micro {

// clang-format off

/// The opcodes of one stack's loads, or of its stores.
struct Modes {
    Opcode global;
    Opcode local;
    Opcode indirect;
    Opcode field;
};

/// An offset takes a cycle in the ALU: hence an access has four cycles or five.
constexpr void through_pointer(Tables& t, const Modes& modes, Value pointer, Order transfer, const auto&... pops) {
    transfer.arguments[0] = pointer;
    t.instruction(modes.indirect, {{Cause::memory, {transfer, pops...}}});
    transfer.arguments[0] = address;
    t.instruction(modes.field, {
        {Cause::memory, {set(address, sum(pointer, operand))}},
        {Cause::memory, {transfer, pops...}}});
}

constexpr void variable_routines(Tables& t, std::size_t stack, const Modes& loads, const Modes& stores) {
    const Operation& read = stack == r ? read_line : read_word;
    const Operation& write = stack == r ? write_line : write_word;
    const Value top = numbered(stack, 0);

    t.instruction(loads.global, {{Cause::memory, {set(push(stack), read(operand))}}});
    t.instruction(loads.local, {
        {Cause::memory, {set(address, sum(fp, operand))}},
        {Cause::memory, {set(push(stack), read(address))}}});
    t.instruction(stores.global, {{Cause::memory, {write(operand, top), pop.on(stack)}}});
    t.instruction(stores.local, {
        {Cause::memory, {set(address, sum(fp, operand))}},
        {Cause::memory, {write(address, top), pop.on(stack)}}});
    if (stack == a) {
        through_pointer(t, loads, a0, set(replace(a, 1), read()));
        through_pointer(t, stores, a1, write({}, a0), pop_many.on(a, 2U));
    } else {
        through_pointer(t, loads, a0, set(push(stack), read()), pop.on(a));
        through_pointer(t, stores, a0, write({}, top), pop.on(a), pop.on(stack));
    }
}

constexpr void block_routines(Tables& t) {
    t.instruction(Opcode::copy, {
        {Cause::memory, {set(right, a0), set(left, a1), set(count, z0), check_block(count),
                         pop_many.on(a, 2U), pop.on(z), unless(count, leave)}},
        {Cause::memory, {set(latch, read_piece(right))}, "more"},
        {Cause::memory, {write_piece(left, latch), next_piece(), when(count, go_to("more"))}}});
    t.instruction(Opcode::compare, {
        {Cause::memory, {set(right, a0), set(left, a1), set(count, z0), check_block(count),
                         pop_many.on(a, 2U), pop.on(z), set(latch, flag)}},
        {Cause::memory, {unless(count, go_to("done"))}, "more"},
        {Cause::memory, {set(latch, read_piece(left))}},
        {Cause::memory, {set(flag, read_piece(right)), next_piece(), when_equal(latch, flag, go_to("more"))}},
        {Cause::execute, {set(push(z), byte_order(latch, flag)), prefetch()}, "done"}});
}

constexpr void memory_routines(Tables& t) {
    using O = Opcode;
    t.family = Family::memory;
    variable_routines(t, z, {O::load_global, O::load_local, O::load, O::load_field},
                      {O::store_global, O::store_local, O::store, O::store_field});
    variable_routines(t, r, {O::real_load_global, O::real_load_local, O::real_load, O::real_load_field},
                      {O::real_store_global, O::real_store_local, O::real_store, O::real_store_field});
    variable_routines(t, a, {O::address_load_global, O::address_load_local, O::address_load, O::address_load_field},
                      {O::address_store_global, O::address_store_local, O::address_store, O::address_store_field});
    t.instruction(O::load_byte, {{Cause::memory, {set(push(z), read_byte(a0)), pop.on(a)}}});
    t.instruction(O::store_byte, {{Cause::memory, {write_byte(a0, z0), pop.on(a), pop.on(z)}}});

    const Order advance = set(replace(a, 1), sum(address, word_bytes(z)));
    t.instruction(O::load_next, {{Cause::memory, {set(address, a0), set(push(z), read_word(address)), advance}}});
    t.instruction(O::store_next, {{Cause::memory, {set(address, a0), write_word(address, z0), pop.on(z), advance}}});
    block_routines(t);

    // While no key has been typed the instruction repeats, so other processes get their turns.
    constexpr auto not_yet = static_cast<Word>(-2);
    t.instruction(O::in, {{Cause::memory, {set(latch, read_word(console_address)),
                                           when_equal(latch, not_yet, set(pc, instruction)),
                                           when_unequal(latch, not_yet, set(push(z), latch))}}});
    t.instruction(O::out, {{Cause::memory, {write_byte(console_address, z0), pop.on(z)}}});

    in_one_step(t, O::local_address, set(push(a), sum(fp, operand)));
    in_one_step(t, O::allocate, set(latch, z0), check_array(latch), set(push(a), allocate(latch)), pop.on(z));
    in_one_step(t, O::release, set(latch, a0), check_release(latch), set(sp, latch), pop.on(a));
    in_one_step(t, O::heap_limit, set(push(a), heap_end));
}

// clang-format on

} // namespace callsim::samson::micro
